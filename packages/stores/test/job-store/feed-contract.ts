import { prune } from '@accession/history';
import { findFollower, listFollowers, saveFollower } from '@accession/jobs';
import { collect, temporaryFolder } from '@accession/testing';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { addLoaded, aRow, open } from './fixtures.ts';

const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

/** What the feed does on every job store. */
export function feedContract(place) {
  const openNew = async () => open(await place());
  const read = (store, range = {}) => collect(store.feed.read({ after: 0, ...range }));
  const addDone = async (store, rows) => {
    const { id } = await addLoaded(store, [rows]);
    return store.ledger.endPart({ job: id, part: 'UPSERT', chunk: 1, holder: 'importer' });
  };
  const pruneAll = (store) => prune(store, { before: new Date('2999-01-01'), scratch: temporaryFolder() });

  describe('feed', () => {
    afterEach(() => vi.useRealTimers());

    test('it has each committed change with its texts, and no skipped record or dry run', async () => {
      const store = await openNew();
      expect(await store.feed.head()).toBe(0);
      await addLoaded(store, [[aRow(1)]], { dryRun: true });
      const rdf = { format: 'rdf', id: 'https://example.org/a', doi: '10.1234/a', before: 'b', after: 'c' };
      const job = await addLoaded(store, [
        [aRow(1, 'deleted', { before: 'a' }), aRow(2, 'skipped')],
        [aRow(3, 'updated', rdf)],
      ]);
      const outside = await addLoaded(store, [[aRow(1)]], { target: 'elsewhere', operation: 'CREATE' });

      const common = { job: job.id, source: 'vendor', inCatalogue: true, committedAt: expect.any(String) };
      const own = [
        { ...common, position: 1, sequence: 1, status: 'deleted', format: 'marc', id: 'id1', before: 'a' },
        { ...common, position: 2, sequence: 3, status: 'updated', ...rdf },
      ];
      const last = expect.objectContaining({ position: 3, job: outside.id, inCatalogue: false });
      expect(await read(store, { withTexts: true })).toEqual([...own, last]);
      expect(await collect(store.feed.ofJob(job.id))).toEqual(own);
      expect((await read(store)).map(({ before, after }) => before ?? after)).toEqual(Array(3).fill(undefined));
      expect(await store.feed.head()).toBe(3);
    });

    test('it can be read from any position to any other, also within a chunk', async () => {
      const store = await openNew();
      const sizes = [3, 1, 2, 1, 1, 1, 1];
      let sequence = 0;
      await addLoaded(
        store,
        sizes.map((size) => upTo(size).map(() => aRow(++sequence))),
      );
      for (const [after, until] of [
        [0, 10],
        [1, 2],
        [2, 5],
        [3, 3],
        [4, 99],
        [10, 99],
      ]) {
        const ids = (await read(store, { after, until })).map(({ id }) => id);
        expect(ids).toEqual(
          upTo(10)
            .slice(after, until)
            .map((number) => `id${number}`),
        );
      }
    });

    test('its order, and that of a history, is that of the commits, whatever the clock says', async () => {
      const store = await openNew();
      const jobs = [];
      for (const now of ['2030-01-01', '1970-01-02', '2026-01-01']) {
        vi.useFakeTimers({ toFake: ['Date'], now: new Date(now) });
        jobs.push((await addLoaded(store, [[aRow(1)]])).id);
      }
      expect((await read(store)).map(({ job }) => job)).toEqual(jobs);
      expect((await collect(store.ledger.history('id1'))).map(({ job }) => job)).toEqual(jobs);
    });

    test('a follower that keeps up with several writers gets every change once', async () => {
      const settings = await place();
      const [reader, ...writers] = [
        await open(settings),
        await open(settings),
        await open(settings),
        await open(settings),
      ];
      const chunks = upTo(15).map((chunk) => [aRow(2 * chunk - 1), aRow(2 * chunk)]);
      let isWriting = true;
      const writing = Promise.all(writers.map((store, index) => addLoaded(store, chunks, { source: `s${index}` })));
      void writing.finally(() => (isWriting = false));

      const seen = [];
      for (let isLast = false; !isLast; await new Promise(setImmediate)) {
        isLast = !isWriting;
        seen.push(...(await read(reader, { after: seen.at(-1)?.position ?? 0 })));
      }
      await writing;
      expect(seen.map(({ position }) => position)).toEqual(upTo(90));
      for (const source of ['s0', 's1', 's2']) {
        expect(seen.filter((change) => change.source === source).map(({ sequence }) => sequence)).toEqual(upTo(30));
      }
    });

    test('followers are remembered, each on its own', async () => {
      const settings = await place();
      const follower = { name: 'a', position: 7, needsTexts: false, state: { 'any.$key': [1] } };
      const first = await open(settings);
      for (const one of [follower, { ...follower, name: 'b' }, { ...follower, name: 'c' }])
        await saveFollower(first, one);
      const store = await open(settings);
      expect(await findFollower(store, 'a')).toEqual(follower);
      expect((await listFollowers(store)).map(({ name }) => name)).toEqual(['a', 'b', 'c']);
    });

    test("prune keeps each record's current version, until that is replaced", async () => {
      const store = await openNew();
      const texts = async () =>
        (await read(store, { withTexts: true })).map(({ before, after }) => [before, after].join());
      await addDone(store, [aRow(1, 'created', { after: 'a1' }), aRow(2, 'created', { after: 'b1' })]);
      await addDone(store, [aRow(1, 'updated', { before: 'a1', after: 'a2' })]);
      await pruneAll(store);
      expect(await texts()).toEqual([',', ',b1', ',a2']);
      await addDone(store, [aRow(2, 'deleted', { before: 'b1' })]);
      await pruneAll(store);
      expect(await texts()).toEqual([',', ',', ',a2', ',']);
    });

    test('prune keeps what a follower has still to read', async () => {
      const store = await openNew();
      const read1 = await addDone(store, [aRow(1, 'created', { after: 'a1' })]);
      const unread = await addDone(store, [aRow(1, 'deleted', { before: 'a1' })]);
      await saveFollower(store, { name: 'slow', position: 1, needsTexts: true });
      await saveFollower(store, { name: 'slower, but needs no texts', position: 0, needsTexts: false });
      expect(await pruneAll(store)).toMatchObject({ jobs: [{ id: read1.id }], stillNeeded: [{ id: unread.id }] });
      expect(await read(store, { after: 1, withTexts: true })).toMatchObject([{ before: 'a1' }]);
    });
  });
}
