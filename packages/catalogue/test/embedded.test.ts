import { randomBytes } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Database } from '@accession/disk';
import { temporaryFolder } from '@accession/testing';
import { expect, onTestFinished, test } from 'vitest';
import { catalogueContract, change, rdf } from './contract.ts';
import { answer, applyNext, open, stateOf, write } from './opening.ts';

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

test('format 1 keeps its records, gets another revision, and a process that still has it open cannot write', async () => {
  const settings = { ACCESSION_DATA: temporaryFolder() };
  const path = join(settings.ACCESSION_DATA, 'state', 'catalogue.sqlite');
  mkdirSync(join(settings.ACCESSION_DATA, 'state'));
  const old = new Database(path);
  onTestFinished(() => old.close());
  old.exec(`PRAGMA journal_mode = WAL; PRAGMA user_version = 1;
    CREATE TABLE records (number INTEGER PRIMARY KEY, source, format, id, text BLOB, UNIQUE (source, format, id));
    CREATE TABLE removals (number INTEGER PRIMARY KEY, source, format, id, UNIQUE (source, format, id));
    CREATE TABLE revision (mark TEXT NOT NULL, number INTEGER NOT NULL);
    INSERT INTO revision VALUES ('unchanged', 0)`);
  const writeAsFormat1 = (number: number, text: string) =>
    old.transaction(() => {
      old.run("INSERT OR REPLACE INTO records VALUES (?, 's', 'rdf', ?, ?)", number, A, Buffer.from(text));
      old.run('UPDATE revision SET mark = ?, number = ?', `revision ${number}`, number);
    });
  writeAsFormat1(1, rdf(A, '"one"'));

  const catalogue = await open(settings);
  expect(() => writeAsFormat1(2, rdf(A, '"late"'))).toThrow(/table/);
  expect(catalogue).toMatchObject({ location: path, isEmbedded: true });
  expect(await stateOf(catalogue)).toEqual({
    standing: { identity: null, marks: new Map() },
    revision: expect.stringMatching(/^revision 1-\d+$/),
    records: [{ source: 's', format: 'rdf', id: A, text: rdf(A, '"one"'), keys: {} }],
    triples: [[A, 'one']],
  });
  await catalogue.apply('s', [change(A, rdf(A, '"one"'), rdf(A, '"two"'))], write(1));
  expect(await answer(catalogue, 'SELECT ?o { ?s ?p ?o }')).toEqual([['two']]);
});

test('past the triple limit, SPARQL is refused and points to an endpoint', async () => {
  const catalogue = await open({ ACCESSION_DATA: temporaryFolder(), SPARQL_MAX_TRIPLES: '2' });
  const versions = [null, rdf(A, '"1"', '"2"'), rdf(A, '"3"', '"4"'), rdf(A, '"5"', '"6"', '"7"')];
  for (const step of [1, 2]) {
    await applyNext(catalogue, 's', [change(A, versions[step - 1], versions[step])]);
    expect(await answer(catalogue, 'SELECT * { ?s ?p ?o }')).toHaveLength(2);
  }
  await applyNext(catalogue, 's', [change(A, versions[2], versions[3])]);
  await expect(answer(catalogue, 'SELECT * { ?s ?p ?o }')).rejects.toThrow(/SPARQL_MAX_TRIPLES.*MU_SPARQL_ENDPOINT/);
});

test('a record whose IRI Oxigraph finds malformed can be replaced', async () => {
  const catalogue = await open({ ACCESSION_DATA: temporaryFolder() });
  const id = 'http://example.org/100%[sic]';
  for (const [before, after] of [
    [null, '"old"'],
    ['"old"', '"new"'],
  ]) {
    await applyNext(catalogue, 's', [change(id, before && rdf(id, before), rdf(id, after))]);
    expect(await answer(catalogue, 'SELECT ?s ?o { ?s ?p ?o }')).toEqual([[id, JSON.parse(after)]]);
  }
});

test('a query that is stopped leaves the catalogue usable', async () => {
  const catalogue = await open({ ACCESSION_DATA: temporaryFolder() });
  await applyNext(catalogue, 's', [change(A, null, rdf(A, ...Array.from({ length: 200 }, (_, n) => `"${n}"`)))]);
  const endless = 'SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?o ?p }';
  await expect(catalogue.sparql.query(endless, { signal: AbortSignal.timeout(500) })).rejects.toThrow('timeout');
  expect(await answer(catalogue, 'ASK { ?s ?p "199" }')).toEqual([['true']]);
});

test('texts that are all replaced or deleted leave no block behind, and their neighbours stay whole', async () => {
  const settings = { ACCESSION_DATA: temporaryFolder() };
  const catalogue = await open(settings);
  const ids = Array.from({ length: 100 }, (_, number) => `${A}/${String(number).padStart(3, '0')}`);
  const first = (id) => rdf(id, '"første"');
  await applyNext(
    catalogue,
    's',
    ids.map((id) => change(id, null, first(id))),
  );
  await applyNext(
    catalogue,
    's',
    ids.slice(1, -1).map((id) => change(id, first(id), null)),
  );

  const database = new Database(join(settings.ACCESSION_DATA, 'state', 'catalogue.sqlite'));
  onTestFinished(() => database.close());
  const left = [ids[0], ids[99]];
  expect(
    await catalogue.get(
      's',
      left.map((id) => ({ format: 'rdf', id })),
    ),
  ).toEqual(left.map(first));
  expect(database.get('SELECT count(*) FROM blocks')).toEqual([2]);

  await applyNext(
    catalogue,
    's',
    left.map((id) => change(id, first(id), rdf(id, '"andre"'))),
  );
  expect(database.get('SELECT count(*) FROM blocks')).toEqual([1]);
});

test('a large text that is deleted is not kept for the sake of a small one that came with it', async () => {
  const settings = { ACCESSION_DATA: temporaryFolder() };
  const catalogue = await open(settings);
  const B = `${A}/large`;
  const large = rdf(B, `"${randomBytes(500_000).toString('hex')}"`);
  await applyNext(catalogue, 's', [change(A, null, rdf(A, '"small"')), change(B, null, large)]);
  await applyNext(catalogue, 's', [change(B, large, null)]);

  const database = new Database(join(settings.ACCESSION_DATA, 'state', 'catalogue.sqlite'));
  onTestFinished(() => database.close());
  expect(database.get('SELECT sum(length(texts)) FROM blocks')[0]).toBeLessThan(1000);
  expect(await catalogue.get('s', [{ format: 'rdf', id: A }])).toEqual([rdf(A, '"small"')]);
});
