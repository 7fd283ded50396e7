import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

export const MARCXML = 'http://www.loc.gov/MARC21/slim';
export const RDF = 'http://www.w3.org/1999/02/22-rdf-syntax-ns#';

export const marc = (id, title = `Book ${id}`) =>
  `<record xmlns="${MARCXML}"><leader>00000nam a2200000 i 4500</leader><controlfield tag="001">${id}</controlfield>
  <datafield tag="245" ind1="0" ind2="0"><subfield code="a">${title}</subfield></datafield></record>`;

export const rdf = (id, title = `Book ${id}`) =>
  `<rdf:RDF xmlns:rdf="${RDF}" xmlns:dc="http://purl.org/dc/terms/">
  <rdf:Description rdf:about="https://example.org/${id}"><dc:title>${title}</dc:title></rdf:Description></rdf:RDF>`;

export const error = (code) => `<error code="${code}">No.</error>`;

/**
 * An OAI-PMH provider with two records on a page, for faults. `answer` may give a page's content in place of the right
 * one, or end the response itself.
 */
export async function startProvider(count = 5, given = {}) {
  const provider = {
    now: '2026-03-10T12:00:00Z',
    granularity: 'YYYY-MM-DDThh:mm:ssZ',
    deletedRecord: 'persistent',
    formats: { oai_dc: 'http://www.openarchives.org/OAI/2.0/oai_dc/', mx: MARCXML },
    metadata: marc,
    statesSize: true,
    answer: () => undefined,
    ...given,
    records: new Map(),
    /** The arguments of each ListRecords. */
    lists: [],
    put: (id, metadata, datestamp = provider.now) => provider.records.set(id, { metadata, datestamp }),
    delete: (id) => provider.put(id, undefined),
    envelope: (content) =>
      `<?xml version="1.0" encoding="UTF-8"?>\n<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">
      <responseDate>${provider.now}</responseDate><request>${provider.url}</request>${content}</OAI-PMH>`,
  };
  for (let id = 1; id <= count; id++) provider.put(id, provider.metadata(id), '2026-01-01T00:00:00Z');

  const server = createServer((request, response) => {
    const query = Object.fromEntries(new URL(request.url, provider.url).searchParams);
    if (query.verb !== 'ListRecords') return response.end(provider.envelope(describe(provider, query.verb)));
    provider.lists.push(query);
    const { offset, from } = query.resumptionToken ? JSON.parse(query.resumptionToken) : { ...query, offset: 0 };
    const right = listPage(provider, offset, from);
    const content = provider.answer({ page: offset / 2 + 1, right, query, response });
    if (!response.headersSent) response.end(provider.envelope(content || right));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  provider.url = `http://127.0.0.1:${server.address().port}/oai`;
  return provider;
}

/** Its signs are those that break a URL. */
export const token = (offset, from = '', size = '') =>
  `<resumptionToken${size}>\n ${JSON.stringify({ offset, from, signs: '&amp;a=b +/%41#' })}\n</resumptionToken>`;

function describe({ granularity, deletedRecord, formats }, verb) {
  if (verb === 'Identify')
    return `<Identify><deletedRecord>${deletedRecord}</deletedRecord><granularity>${granularity}</granularity></Identify>`;
  const listed = Object.entries(formats).map(
    ([prefix, namespace]) =>
      `<metadataFormat><metadataPrefix>${prefix}</metadataPrefix><metadataNamespace>${namespace}</metadataNamespace></metadataFormat>`,
  );
  return `<ListMetadataFormats>${listed.join('')}</ListMetadataFormats>`;
}

function listPage({ records, statesSize }, offset, from = '') {
  const found = [...records].filter(([, { datestamp }]) => datestamp >= from);
  const page = found.slice(offset, offset + 2).map(([id, { metadata, datestamp }]) => {
    const header = `<identifier>oai:example.org:${id}</identifier><datestamp>${datestamp}</datestamp>`;
    return metadata
      ? `<record><header>${header}</header><metadata>${metadata}</metadata></record>`
      : `<record><header status="deleted">${header}</header></record>`;
  });
  if (page.length === 0) return error('noRecordsMatch');
  const size = statesSize ? ` completeListSize="${found.length}"` : '';
  const end = offset + 2 < found.length ? token(offset + 2, from, size) : `<resumptionToken${size}/>`;
  return `<ListRecords>${page.join('\n')}${end}</ListRecords>`;
}
