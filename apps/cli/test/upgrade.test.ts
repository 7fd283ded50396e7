// The stores and the expected values come from the released program: see format-1/README.md.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually, hasServer, sharedServer, startRecordLoadApi } from '@accession/testing';
import { titleOf } from '@accession/testing/melinda';
import { describe, expect, onTestFinished, test } from 'vitest';
import { dumpChecksumsOf, triplesOf } from './format-1/as-released.ts';
import { withDatabase } from './format-1/mongodb.ts';
import { eventsOf, ledgerOf, tracesOf } from './format-1/printed.ts';
import { restore } from './format-1/restore.ts';
import { restoreVirtuoso } from './format-1/virtuoso.ts';

const RESUME = ['run', 'half-done.mrk', '--source', 'vendor'];

/** A later program may print more keys, and lacks only these. */
const stillPrinted = (jobs) => jobs.map(({ splitterReport, ...job }) => job);
const jobOf = ({ printed }, delivery) => printed.jobs.find((job) => job.delivery === delivery);
const untimed = (events) => events.map(({ occurred_at, timestamp, ...event }) => event);
const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

async function expectResumed(accession) {
  const { printed, json } = accession;
  const { id } = jobOf(accession, 'half-done.mrk');
  const { jobs } = await json('jobs');
  expect(jobs.slice(0, -1)).toMatchObject(stillPrinted(printed.jobs.slice(0, -1)));
  expect(jobs.at(-1)).toMatchObject({ id, state: 'DONE', counts: { read: 30, created: 29, updated: 1 } });

  const { outcomes } = await json('outcomes', id, '--diff');
  expect(outcomes.map(({ sequence }) => sequence)).toEqual(upTo(30));
  expect(outcomes).toMatchObject(printed.resumed.outcomes);
  expect(dumpChecksumsOf(accession)).toEqual(printed.resumed.dumps);

  const events = eventsOf(accession);
  expect(events.slice(0, printed.events.length)).toMatchObject(printed.events);
  expect(events.slice(printed.events.length).map((event) => event.id)).toEqual(upTo(30).map((n) => `${id}-${n}`));
  expect(untimed(events)).toMatchObject(untimed(printed.resumed.events));
  expect(await json('check')).toMatchObject({ status: 0, problems: [], unfinished: [] });
}

for (const [store, servers] of [
  ['embedded', []],
  ['servers', ['mongodb', 'rabbitmq', 'virtuoso']],
]) {
  describe.skipIf(!servers.every((name) => hasServer(name)))(`the store "${store}" of format 1`, () => {
    test('shows the same jobs, outcomes, traces, triples and dumps', async () => {
      const accession = await restore(store);
      const { jobs, outcomes, traces, triples, dumps } = accession.printed;
      expect(await ledgerOf(accession)).toMatchObject({ jobs: stillPrinted(jobs), outcomes });
      expect(await tracesOf(accession)).toMatchObject(traces);
      expect(await triplesOf(accession)).toEqual(triples);
      expect(dumpChecksumsOf(accession)).toEqual(dumps);
      expect(await accession.json('check')).toMatchObject({ status: 0, problems: [] });
    });

    test('finishes its half-done job with one outcome and one event a record, and undoes old jobs', async () => {
      const accession = await restore(store);
      expect(await accession.start(...RESUME)).toMatchObject({ status: 0 });
      await expectResumed(accession);

      for (const [delivery, expected] of Object.entries(accession.printed.undone)) {
        const { jobs, status } = await accession.json('undo', jobOf(accession, delivery).id);
        expect([status, jobs[0].counts], delivery).toEqual([0, expected.counts]);
        expect((await accession.json('outcomes', jobs[0].id, '--diff')).outcomes).toMatchObject(expected.outcomes);
        expect(dumpChecksumsOf(accession), delivery).toEqual(expected.dumps);
        expect(eventsOf(accession).map(({ obj_id }) => obj_id)).toEqual(expected.events.map(({ obj_id }) => obj_id));
      }
    });

    test('still knows a repeat, a pruned job and a rejected record', async () => {
      const accession = await restore(store);
      const { json, start, data } = accession;
      const corrections = jobOf(accession, 'corrections.mrk');
      const rejects = join(data, 'rejects', ...readdirSync(join(data, 'rejects')));
      const rejected = readFileSync(rejects);
      rmSync(rejects);
      await json('jobs', corrections.id);
      expect(readFileSync(rejects)).toEqual(rejected);

      const { stderr } = await start('undo', jobOf(accession, 'books.xml').id);
      expect(stderr).toContain('pruned');
      const { jobs } = await json('run', 'corrections.mrk', '--source', 'library');
      expect(jobs).toMatchObject([{ id: corrections.id, repeat: true }]);
    });

    test('is migrated by the next process if the first is killed while it opens it', async () => {
      const accession = await restore(store);
      const begunAt = performance.now();
      await accession.start('--help');
      const startUpMs = performance.now() - begunAt;
      // Each process lives a little longer, until one has opened the store and listed its jobs.
      for (let ms = startUpMs; ; ms *= 1.12) {
        const opening = accession.start('jobs');
        const { signal } = await Promise.race([opening, sleep(ms).then(() => opening.kill())]);
        if (!signal) break;
      }
      expect(await accession.start(...RESUME)).toMatchObject({ status: 0 });
      await expectResumed(accession);
    });

    test('is opened by several processes at once', async () => {
      const accession = await restore(store);
      const calls = [RESUME, RESUME, ['jobs'], ['trace', '1002'], ['query', 'SELECT ?s { ?s ?p ?o } LIMIT 1']];
      const results = await Promise.all(calls.map((args) => accession.start(...args)));
      for (const { status, stderr } of results) expect(status, stderr).toBe(0);
      await expectResumed(accession);
    });
  });
}

test.skipIf(!['mongodb', 'rabbitmq', 'virtuoso'].every((name) => hasServer(name)))(
  'a MongoDB of format 1 whose clock ran backwards opens whole',
  async () => {
    const accession = await restore('servers');
    const { MONGO_URI: url, MONGO_DATABASE: database } = accession.env;
    await withDatabase({ url, database }, async (db) => {
      const ledger = db.collection('ledger');
      const chunks = await ledger
        .find({ committedAt: { $exists: true } })
        .sort({ committedAt: 1 })
        .toArray();
      expect(chunks.length).toBeGreaterThan(3);
      for (const [index, { _id }] of chunks.entries())
        await ledger.updateOne({ _id }, { $set: { committedAt: chunks.at(-1 - index).committedAt } });
    });
    expect(await accession.json('check')).toMatchObject({ status: 0, problems: [] });
    expect(await triplesOf(accession)).toEqual(accession.printed.triples);
  },
);

test.skipIf(!['mongodb', 'rabbitmq', 'virtuoso'].every((name) => hasServer(name)))(
  'a SPARQL store of format 1 loses the triples that only the released mapping made',
  async () => {
    const accession = await restore('servers');
    const { MU_SPARQL_ENDPOINT: url, CATALOGUE_GRAPH: graph } = accession.env;
    // 113 is in the chunk in doubt.
    const quads = ['1', '113'].map(
      (id) => `<urn:accession:record:vendor:${id}> <http://schema.org/publisher> "One : Another" <${graph}/vendor> .`,
    );
    await restoreVirtuoso({ url, graph }, quads.join('\n'));
    const fused = async () => (await triplesOf(accession)).filter((triple) => triple.includes('One : Another'));
    expect(await fused()).toHaveLength(2);
    expect(await accession.start(...RESUME)).toMatchObject({ status: 0 });
    expect(await fused()).toEqual([]);
    const { results } = await accession.json('query', 'SELECT ?tag { ?s <http://schema.org/inLanguage> ?tag }');
    expect(new Set(results.bindings.map(({ tag }) => tag.value.length))).toEqual(new Set([2]));
  },
);

describe('a catalogue of format 1 whose ledger has lost texts to prune', () => {
  test('is refused if it is missing, and cannot be rebuilt', async () => {
    const { data, start, json } = await restore('embedded');
    for (const suffix of ['', '-wal', '-shm'])
      rmSync(join(data, 'state', `catalogue.sqlite${suffix}`), { force: true });
    expect(await start(...RESUME)).toMatchObject({ status: 2, stderr: expect.stringContaining('accession rebuild') });
    expect(await start('rebuild')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('the ledger lacks the texts'),
    });
    expect((await json('query', 'SELECT ?s { ?s ?p ?o }')).results.bindings).toEqual([]);
  });

  test('is found whole by a rebuild that comes first', async () => {
    const { json } = await restore('embedded');
    expect(await json('rebuild')).toMatchObject({ status: 0 });
    expect(await json('check')).toMatchObject({ status: 0, problems: [] });
  });

  test('is refused if its job store is missing', async () => {
    const { data, start } = await restore('embedded');
    for (const suffix of ['', '-wal', '-shm']) rmSync(join(data, 'state', `jobs.sqlite${suffix}`), { force: true });
    for (const call of [RESUME, ['rebuild']]) {
      expect(await start(...call)).toMatchObject({ status: 2, stderr: expect.stringContaining('--keep-catalogue') });
    }
  });

  test.skipIf(!hasServer('virtuoso'))('moves to a SPARQL store with the texts of the embedded one', async () => {
    const { url, graph } = await sharedServer('virtuoso');
    const accession = await restore('embedded', { MU_SPARQL_ENDPOINT: url, CATALOGUE_GRAPH: graph });
    expect(await accession.start('rebuild')).toMatchObject({ status: 0 });
    expect(await accession.start(...RESUME)).toMatchObject({ status: 0 });
    await expectResumed(accession);
  });
});

describe.skipIf(!hasServer('mongodb') || !hasServer('rabbitmq'))("Melinda's jobs of format 1", () => {
  test('show the same jobs and outcomes', async () => {
    const accession = await restore('melinda');
    const { jobs, outcomes } = accession.printed;
    const now = await ledgerOf(accession);
    expect(now.jobs).toMatchObject(stillPrinted(jobs));
    // Results that format 1 had stored and not yet counted are committed, and follow those that it showed.
    for (const [job, shown] of Object.entries(outcomes))
      expect(now.outcomes[job].slice(0, shown.length)).toEqual(shown);
  });

  test.each([1, 3])(
    'end with no record sent twice, and only the chunk in doubt unknown: %i importers',
    async (count) => {
      const api = await startRecordLoadApi();
      onTestFinished(() => api.close());
      const accession = await restore('melinda', { ...api.env, CHUNK_SIZE: '3' });
      const { ids, aleph, resumed } = accession.printed;
      api.nextId = aleph.nextId;

      const importers = upTo(count).map(() => accession.start('importer'));
      const mongodb = { url: accession.env.MONGO_URI, database: accession.env.MONGO_DATABASE };
      const documents = await withDatabase(mongodb, (database) =>
        eventually(async () => {
          const found = await database.collection('bulk').find().toArray();
          return found.every(({ queueItemState }) => queueItemState === 'DONE') && found;
        }),
      );
      for (const importer of importers) expect(importer.running(), importer.stderr()).toBe(true);
      expect(api.violations).toEqual([]);

      const { jobs, outcomes } = await ledgerOf(accession);
      expect(jobs.map(({ counts }) => counts)).toEqual(resumed.jobs.map(({ counts }) => counts));
      const resultsOf = (id) => documents.find(({ correlationId }) => correlationId === id).records;
      expect(resultsOf(ids.finished)).toEqual(resumed.results[ids.finished]);
      // The released importer sent the third chunk of one job, and Aleph has since forgotten that process.
      for (const [id, inDoubt] of [
        [ids.uncounted, []],
        [ids.unsent, [7, 8, 9]],
      ]) {
        const loaded = [...aleph.loaded, ...api.loaded].filter(({ job }) => job === id);
        expect(loaded.map(({ text }) => /\$\$a(.*)/.exec(text)[1])).toEqual(upTo(18).map(titleOf));
        expect(outcomes[id]).toMatchObject(
          loaded.map((record, index) =>
            inDoubt.includes(index + 1) ? { status: 'unknown' } : { status: 'created', id: record.id },
          ),
        );
        const statusOf = ({ recordStatus, detailedRecordStatus }) => [recordStatus, detailedRecordStatus];
        expect(resultsOf(id).map(statusOf)).toEqual(resumed.results[id].map(statusOf));
      }
    },
  );
});
