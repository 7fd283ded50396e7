import { join } from 'node:path';
import { Database } from '@accession/disk';
import { temporaryFolder } from '@accession/testing';
import { expect, test } from 'vitest';
import { catalogueContract, change, rdf } from './contract.ts';
import { answer, open } from './opening.ts';

const A = 'http://example.org/a';

catalogueContract(async () => ({ ACCESSION_DATA: temporaryFolder() }));

test('a catalogue in a newer format is refused by name', async () => {
  const settings = { ACCESSION_DATA: temporaryFolder() };
  await open(settings);
  const database = new Database(join(settings.ACCESSION_DATA, 'state', 'catalogue.sqlite'));
  database.exec('PRAGMA user_version = 99');
  database.close();
  await expect(open(settings)).rejects.toThrow(/the catalogue in .* has format version 99/);
});

test('past the triple limit, SPARQL is refused and points to an endpoint', async () => {
  const catalogue = await open({ ACCESSION_DATA: temporaryFolder(), SPARQL_MAX_TRIPLES: '2' });
  const versions = [null, rdf(A, '"1"', '"2"'), rdf(A, '"3"', '"4"'), rdf(A, '"5"', '"6"', '"7"')];
  for (const step of [1, 2]) {
    await catalogue.apply('s', [change(A, versions[step - 1], versions[step])]);
    expect(await answer(catalogue, 'SELECT * { ?s ?p ?o }')).toHaveLength(2);
  }
  await catalogue.apply('s', [change(A, versions[2], versions[3])]);
  await expect(answer(catalogue, 'SELECT * { ?s ?p ?o }')).rejects.toThrow(/SPARQL_MAX_TRIPLES.*MU_SPARQL_ENDPOINT/);
});

test('a record whose IRI Oxigraph finds malformed can be replaced', async () => {
  const catalogue = await open({ ACCESSION_DATA: temporaryFolder() });
  const id = 'http://example.org/100%[sic]';
  for (const [before, after] of [
    [null, '"old"'],
    ['"old"', '"new"'],
  ]) {
    await catalogue.apply('s', [change(id, before && rdf(id, before), rdf(id, after))]);
    expect(await answer(catalogue, 'SELECT ?s ?o { ?s ?p ?o }')).toEqual([[id, JSON.parse(after)]]);
  }
});

test('a query that is stopped leaves the catalogue usable', async () => {
  const catalogue = await open({ ACCESSION_DATA: temporaryFolder() });
  await catalogue.apply('s', [change(A, null, rdf(A, ...Array.from({ length: 200 }, (_, n) => `"${n}"`)))]);
  const endless = 'SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?o ?p }';
  await expect(catalogue.sparql.query(endless, { signal: AbortSignal.timeout(500) })).rejects.toThrow('timeout');
  expect(await answer(catalogue, 'ASK { ?s ?p "199" }')).toEqual([['true']]);
});
