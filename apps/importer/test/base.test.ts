import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { undoOf } from '@accession/decisions';
import { trace } from '@accession/history';
import { silentLogger } from '@accession/logger';
import { recordIri } from '@accession/records';
import { rebuild } from '@accession/stores';
import { collect, hasServer, sharedServer } from '@accession/testing';
import { describe, expect, test } from 'vitest';
import { answer } from '../../../packages/catalogue/test/opening.ts';
import { embedded, marc, rdf, withMethods } from './embedded.ts';

const [FIRST, SECOND] = ['https://data.example.org/', 'https://example.org/library/'];
const TITLES = 'SELECT ?s ?title { ?s <http://schema.org/name> ?title }';

async function importer(given = {}) {
  const it = await embedded(given);
  const config = join(it.settings.ACCESSION_DATA, 'config');
  mkdirSync(config, { recursive: true });
  const lastJob = async () => (await it.jobs.list({})).sort((a, b) => a.number - b.number).at(-1);
  return {
    ...it,
    lastJob,
    setBase: (base) => writeFileSync(join(config, 'publish.yaml'), `sources: all\nbase: ${base}\n`),
    titles: async () => (await answer(it.catalogue, TITLES)).map((row) => row.join(' ')).sort(),
    async undo(job) {
      await it.jobs.add(undoOf(job, { id: crypto.randomUUID(), createdAt: new Date().toISOString() }));
      await it.run();
    },
  };
}

async function onServers() {
  const [virtuoso, mongodb] = await Promise.all([sharedServer('virtuoso'), sharedServer('mongodb')]);
  return {
    MU_SPARQL_ENDPOINT: virtuoso.url,
    CATALOGUE_GRAPH: virtuoso.graph,
    MONGO_URI: mongodb.url,
    MONGO_DATABASE: mongodb.database,
  };
}

for (const [name, stores, isThere] of [
  ['embedded', async () => ({}), true],
  ['on the servers', onServers, hasServer('virtuoso') && hasServer('mongodb')],
]) {
  describe.skipIf(!isThere)(name, () => {
    test('a record keeps the IRI that it was created with, through updates, deletion and undo', async () => {
      const { load, setBase, titles, undo, lastJob, jobs, catalogue } = await importer(await stores());
      await load([marc('old', 'Edda')], { source: 's' });
      setBase(FIRST);
      await load([marc('a/é', 'Emma')], { source: 's' });
      const [old, iri] = ['urn:accession:record:s:old', 'https://data.example.org/records/s/a%2F%C3%A9'];
      expect(await titles()).toEqual([`${iri} Emma`, `${old} Edda`]);

      setBase(SECOND);
      await load([marc('old', 'Edda 2'), marc('a/é', 'Emma 2')], { source: 's' });
      const update = await lastJob();
      expect(await titles()).toEqual([`${iri} Emma 2`, `${old} Edda 2`]);
      await load([marc('old', 'Edda 2'), marc('a/é', 'Emma 2')], { source: 's', operation: 'DELETE' });
      expect(await titles()).toEqual([]);
      await undo(await lastJob());
      await undo(update);
      expect(await titles()).toEqual([`${iri} Emma`, `${old} Edda`]);

      const iris = (records) => records.map((record) => recordIri('s', record));
      expect(iris(await collect(catalogue.records()))).toEqual([iri, old]);
      expect(iris(await collect(jobs.feed.read({ after: 0 })))).toEqual(Array(5).fill([old, iri]).flat());
      const traced = (await collect(trace(jobs, iri))).map(({ row }) => row.status);
      expect(traced).toEqual(['created', 'updated', 'deleted', 'created', 'updated']);
    });

    test('a record that is deleted and delivered again is new, also to a rebuild', async () => {
      const it = await importer(await stores());
      const { load, setBase, titles, catalogue } = it;
      setBase(FIRST);
      await load([marc('1', 'Emma')], { source: 's' });
      expect(await titles()).toEqual([`${FIRST}records/s/1 Emma`]);
      await load([marc('1', 'Emma')], { source: 's', operation: 'DELETE' });
      setBase(SECOND);
      await load([marc('1', 'Emma')], { source: 's' });
      expect(await titles()).toEqual([`${SECOND}records/s/1 Emma`]);

      // As in a backup from before the deletion.
      const [{ text, keys, ...key }] = await collect(catalogue.records());
      await catalogue.restore('s', [
        { ...key, before: text, after: text, keysBefore: keys, keys: { ...keys, base: FIRST } },
      ]);
      expect(await titles()).toEqual([`${FIRST}records/s/1 Emma`]);
      expect(await rebuild(it, it.settings, { signal: new AbortController().signal })).toBe(1);
      expect(await titles()).toEqual([`${SECOND}records/s/1 Emma`]);
    });

    test('an authority URI stays with a record when another that has it goes', async () => {
      const { load, catalogue } = await importer(await stores());
      const heading = {
        tag: '650',
        ind1: ' ',
        ind2: '0',
        subfields: [{ code: '0', value: 'http://example.org/fish' }],
      };
      const records = [marc('1', 'Cod'), marc('2', 'Eel')];
      for (const { data } of records) data.fields.push(heading);
      await load(records, { source: 's' });
      await load(records.slice(0, 1), { source: 's', operation: 'DELETE' });
      expect(await answer(catalogue, 'SELECT ?s { ?s ?p <http://example.org/fish> }')).toEqual([
        ['urn:accession:record:s:2'],
      ]);
    });
  });
}

test('a dry run shows the base too, and RDF has none', async () => {
  const { load, setBase } = await importer();
  setBase(FIRST);
  const outcomes = await load([marc('1', 'Emma'), rdf('a', [['says', 'x']])], { dryRun: true });
  expect(outcomes.map(({ keys }) => keys?.base)).toEqual([FIRST, undefined]);
});

test('while publish.yaml is wrong, a job that may create records waits, and one that deletes does not', async () => {
  const { enqueue, load, run, setBase, statuses, titles } = await importer();
  await load([marc('1', 'Edda')], { source: 'other' });
  setBase('nowhere');
  const deleted = await load([marc('1', 'Edda')], { source: 'other', operation: 'DELETE' });
  expect(deleted).toMatchObject([{ status: 'deleted' }]);

  const job = await enqueue([marc('1', 'Emma')], { source: 's' });
  const stop = new AbortController();
  await run({ log: withMethods(silentLogger, { warn: (_, message) => stop.abort(message) }) }, { signal: stop.signal });
  expect(stop.signal.reason).toMatch(/the job waits.*publish\.yaml.*line 2/s);
  expect(await statuses(job)).toEqual([]);

  setBase(FIRST);
  await run();
  expect(await titles()).toEqual([`${FIRST}records/s/1 Emma`]);
});
