import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { installation } from './accession.ts';
import { marcXml, PLACES } from './deliveries.ts';

const envelope = (body) =>
  `<?xml version="1.0"?><OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">
   <responseDate>2024-01-01T00:00:00Z</responseDate><request>https://example.org/oai</request>${body}</OAI-PMH>`;
const answer = (...records) => envelope(`<ListRecords>${records.join('')}</ListRecords>`);
const header = (name, status = '') =>
  `<header${status}><identifier>oai:example.org:${name}</identifier><datestamp>2024-01-01</datestamp></header>`;
const live = (name, metadata) => `<record>${header(name)}<metadata>${metadata}</metadata></record>`;
const deleted = (name) => `<record>${header(name, ' status="deleted"')}</record>`;

const rdfXml = (id, title) =>
  `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:dc="http://purl.org/dc/terms/">
   <rdf:Description rdf:about="https://example.org/${id}"><dc:title>${title}</dc:title></rdf:Description></rdf:RDF>`;

const TITLES = ['Tides', 'Dunes', 'Reefs'];
const heldIn = ({ dumps }) => TITLES.filter((title) => Object.values(dumps).join().includes(title));

for (const { place, isThere, install } of PLACES) {
  describe.skipIf(!isThere).each([
    ['MARC', marcXml],
    ['RDF', rdfXml],
  ])(`%s ${place}`, (_, metadata) => {
    // The identifiers have nothing in common with the records' own ids.
    const [tides, dunes, reefs] = TITLES.map((title, index) => live(title.toLowerCase(), metadata(index + 1, title)));

    test('a deleted header finds the record that came with its identifier, also after an undo', async () => {
      const { run, write, json } = await install();
      await run(write('a.xml', answer(tides, dunes)));
      const deletion = await run(write('b.xml', answer(deleted('tides'), deleted('unknown'), reefs)));
      expect(deletion).toMatchObject({
        status: 0,
        counts: { read: 3, created: 1, deleted: 1, skipped: 1 },
        skippedBecause: { nothingToDelete: 1 },
      });
      expect(heldIn(deletion)).toEqual(['Dunes', 'Reefs']);

      await json('undo', deletion.id);
      const again = await run(write('c.xml', answer(deleted('tides'))));
      expect([again.status, again.counts.deleted, heldIn(again)]).toEqual([0, 1, ['Dunes']]);
    });

    test('of a record and its deleted header in one delivery, the later counts', async () => {
      const { run, write } = await install();
      const pages = [answer(tides, deleted('dunes'), reefs), answer(deleted('tides'), dunes)];
      const result = await run(...pages.map((page, index) => write(`page-${index}.xml`, page)), '--together');
      expect(result).toMatchObject({ status: 0, counts: { read: 5, created: 2, rejected: 0 } });
      expect(heldIn(result)).toEqual(['Dunes', 'Reefs']);
    });
  });
}

test('an answer of noRecordsMatch is a job with no records, and deletes nothing as a complete delivery', async () => {
  const { run, write } = installation();
  await run(write('a.xml', answer(live('tides', marcXml(1, 'Tides')))));
  write('none.xml', envelope('<error code="noRecordsMatch">No records</error>'));
  expect(await run('none.xml')).toMatchObject({ status: 0, state: 'DONE', counts: { read: 0 } });
  const complete = await run('none.xml', '--complete');
  expect([complete.status, heldIn(complete)]).toEqual([1, ['Tides']]);
  expect((await run(write('bad.xml', envelope('<error code="badResumptionToken"/>')))).status).not.toBe(0);
});

test('a deleted header counts also where its delivery has an older version of the record before it', async () => {
  const { run, write } = installation();
  const from = (year) =>
    live(
      'tides',
      marcXml(1, 'Tides').replace('<datafield', `<controlfield tag="005">${year}0101120000.0</controlfield>$&`),
    );
  await run(write('a.xml', answer(from(2022))));
  const result = await run(write('b.xml', answer(from(2020), deleted('tides'))));
  expect([result.status, result.counts.deleted, heldIn(result)]).toEqual([0, 1, []]);
});

test.each([
  ['MARC', marcXml],
  ['RDF', rdfXml],
])('%s that comes back after its deleted header is held, in the same answer or in a later one', async (_, metadata) => {
  const { run, write } = installation();
  const [tides, dunes, reefs] = TITLES.map((title, index) => live(title, metadata(index + 1, title)));
  const pages = [
    answer(deleted('Tides'), tides, dunes, reefs, deleted('Reefs')),
    answer(deleted('Dunes')),
    answer(dunes),
  ];
  const result = await run(...pages.map((page, index) => write(`page-${index}.xml`, page)), '--together');
  expect([result.status, heldIn(result)]).toEqual([0, ['Tides', 'Dunes']]);
});

test('an identifier that comes back with a new 001 updates its record, and the old 001 is given as deleted', async () => {
  const { run, write, json } = installation();
  await run(write('a.xml', answer(live('tides', marcXml(1, 'Tides')), live('dunes', marcXml(2, 'Dunes')))));
  const renumbered = [
    live('tides', marcXml(11, 'Tides')),
    live('reefs', marcXml(3, 'Reefs')),
    live('reefs', marcXml(13, 'Reefs')),
  ];
  const { id, status, dumps } = await run(write('b.xml', answer(...renumbered)));
  const numbersIn = (xml) => [...xml.matchAll(/tag="001">(\d+)/g)].map(([, number]) => number).sort();
  expect([status, numbersIn(dumps.xml)]).toEqual([0, ['11', '13', '2']]);
  const { files } = await json('changes', id, '--format', 'marcxml');
  expect(files.map(({ path }) => numbersIn(readFileSync(path, 'utf8')))).toEqual([['13'], ['11'], ['1']]);

  const merged = await run(write('c.xml', answer(live('tides', marcXml(2, 'Dunes')))));
  expect(merged.counts).toMatchObject({ rejected: 1 });
});

test('an identifier that comes back with another RDF subject is rejected', async () => {
  const { run, write } = installation();
  await run(write('a.xml', answer(live('tides', rdfXml(1, 'Tides')))));
  expect((await run(write('b.xml', answer(live('tides', rdfXml(2, 'Tides')))))).counts).toMatchObject({ rejected: 1 });
});

test('a mended RDF reject keeps its OAI identifier, which is no part of the record', async () => {
  const { run, write } = installation();
  const flawed = rdfXml(1, 'Tides').replace('<dc:title>', '<dc:title xml:lang="e!">');
  const { rejects } = await run(write('a.xml', answer(live('tides', flawed))));
  const mended = await run(write('mended.ttl', readFileSync(rejects, 'utf8').replace('@e!', '@en')));
  expect([heldIn(mended), mended.dumps.ttl.includes('oai:example.org')]).toEqual([['Tides'], false]);
  expect((await run(write('b.xml', answer(deleted('tides'))))).counts).toMatchObject({ deleted: 1 });
});

test('of an RDF record that comes twice in one harvest, only the later version is loaded', async () => {
  const { run, write } = installation();
  const pages = [
    answer(live('a', rdfXml(1, 'Reefs')), live('b', rdfXml(2, 'Tides'))),
    answer(live('b', rdfXml(2, 'Dunes'))),
  ];
  const result = await run(...pages.map((page, index) => write(`page-${index}.xml`, page)), '--together');
  expect([result.status, heldIn(result)]).toEqual([0, ['Dunes', 'Reefs']]);
});
