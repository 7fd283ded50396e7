import { hasSource } from '@accession/publishing';
import { FORMATS } from '../formats/formats.ts';
import type { Header } from '../headers/header-index.ts';
import { identifierOf, keyInIdentifier, setSpecOf } from '../identifiers.ts';
import { element, schemaAttributes, textElement } from '../xml.ts';
import { recordElements } from './items.ts';
import { BAD_TOKEN, listPage, UNKNOWN_FORMAT } from './lists.ts';
import type { Identity, Repository } from './repository.ts';
import type { OaiRequest, ProtocolError } from './request.ts';
import { datestampOf } from './request.ts';

const IDENTIFIER_NAMESPACE = 'http://www.openarchives.org/OAI/2.0/oai-identifier';
/** The description of identifiers has no room for `localhost` or an IP address. */
const REGISTERED_DOMAIN = /^[a-z][a-z\d-]*(\.[a-z][a-z\d-]*)+$/;
const NO_SUCH_RECORD: ProtocolError = { code: 'idDoesNotExist', reason: 'no record has this identifier' };

export function identify({ name, baseUrl, contact, domain, earliest }: Identity): string {
  const facts = textElements({
    repositoryName: name,
    baseURL: baseUrl,
    protocolVersion: '2.0',
    adminEmail: contact,
    earliestDatestamp: datestampOf(earliest),
    deletedRecord: 'persistent',
    granularity: 'YYYY-MM-DDThh:mm:ssZ',
  });
  const sampleIdentifier = identifierOf(domain, { source: 'source', format: 'marc', id: 'number' });
  const scheme = element(
    'oai-identifier',
    textElements({ scheme: 'oai', repositoryIdentifier: domain, delimiter: ':', sampleIdentifier }),
    { xmlns: IDENTIFIER_NAMESPACE, ...schemaAttributes(IDENTIFIER_NAMESPACE, `${IDENTIFIER_NAMESPACE}.xsd`) },
  );
  return element('Identify', facts + (REGISTERED_DOMAIN.test(domain) ? element('description', scheme) : ''));
}

/** Answers any other verb. */
export async function lookUp(repository: Repository, request: OaiRequest): Promise<string | ProtocolError> {
  if (request.verb === 'ListMetadataFormats') return listFormats(repository, request);
  if (request.verb === 'ListSets') return listSets(repository, request);
  return request.verb === 'GetRecord' ? getRecord(repository, request) : listPage(repository, request);
}

function listFormats(repository: Repository, { verb, identifier }: OaiRequest): string | ProtocolError {
  const header = headerNamed(repository, identifier);
  if (identifier !== undefined && !header) return NO_SUCH_RECORD;
  const formats = [...FORMATS]
    .filter(([, { of }]) => !header || of.includes(header.format))
    .map(([metadataPrefix, { schema, namespace }]) => ({ metadataPrefix, schema, metadataNamespace: namespace }));
  return element(verb, formats.map((format) => element('metadataFormat', textElements(format))).join('\n'));
}

function listSets({ index, edition }: Repository, { verb, resumptionToken }: OaiRequest): string | ProtocolError {
  if (resumptionToken !== undefined) return BAD_TOKEN;
  const sets = index
    .sources()
    .filter((source) => hasSource(edition.scope, source))
    .map((source) => element('set', textElements({ setSpec: setSpecOf(source), setName: source })));
  if (sets.length === 0) return { code: 'noSetHierarchy', reason: 'no published source has records yet' };
  return element(verb, sets.join('\n'));
}

async function getRecord(repository: Repository, request: OaiRequest): Promise<string | ProtocolError> {
  const header = headerNamed(repository, request.identifier);
  if (!header) return NO_SUCH_RECORD;
  const format = FORMATS.get(request.metadataPrefix ?? '');
  if (!format) return UNKNOWN_FORMAT;
  if (!format.of.includes(header.format)) return { ...UNKNOWN_FORMAT, reason: 'an RDF record is given only as oai_dc' };
  let content = '';
  for await (const record of recordElements(repository, [header], format)) content += record;
  return element(request.verb, content);
}

function headerNamed({ index, domain, edition }: Repository, identifier = ''): Header | undefined {
  const key = keyInIdentifier(domain, identifier);
  const header = key && index.find(key);
  // The index may have gone on to an edition with more sources, and other fields to hide.
  return header && (header.isDeleted || hasSource(edition.scope, header.source)) ? header : undefined;
}

function textElements(texts: Readonly<Record<string, string>>): string {
  return Object.entries(texts)
    .map(([name, text]) => textElement(name, text))
    .join('');
}
