import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { thisProcess } from '@accession/disk';
import { abort, failQueueing, Lease, LeaseLost, leavePart } from '@accession/jobs';
import { collect, eventually } from '@accession/testing';
import { describe, expect, test } from 'vitest';
import { feedContract } from './feed-contract.ts';
import { addLoaded, addReady, aJob, aRow, CONTENTS, claim, open } from './fixtures.ts';
import { receiptsContract } from './receipts-contract.ts';
import { uneditedContract } from './unedited-contract.ts';

const ids = (jobs) => jobs.map(({ id }) => id);
const sequences = async (outcomes) => (await collect(outcomes)).map(({ sequence }) => sequence);

/** What every job store does. `place` gives the settings of a new, empty one. */
export function jobStoreContract(place) {
  const openNew = async () => open(await place());

  feedContract(place);
  receiptsContract(place);
  uneditedContract(place);

  describe('jobs', () => {
    test('a job comes back as it was added, also after the store is opened again', async () => {
      const settings = await place();
      const job = aJob(
        { priority: 'prio', allow: ['conflicts', 'stale', 'deletions'] },
        { name: 'é中.zip', inboxPath: 'vendor/é中.zip' },
      );
      const first = await open(settings);
      const { number } = await first.add(job);
      const store = await open(settings);
      expect(await store.get(job.id)).toEqual({ ...job, number });
      expect([store.identity, store.identity.length >= 32]).toEqual([first.identity, true]);
      expect(await store.get('another')).toBeUndefined();
    });

    test('jobs are listed as they came, and by each filter', async () => {
      const store = await openNew();
      const a = aJob({}, { id: 'aa-1' });
      const b = aJob({ priority: 'prio', source: 'default' }, { id: 'ab-2', key: 'other' });
      const c = aJob({ target: 'record-load-api', operation: 'CREATE' }, { id: 'c-3' });
      for (const job of [a, b, c]) await store.add(job);
      await store.update(a.id, (job) => failQueueing(job, { status: 422, message: 'cut short' }));

      expect(ids(await store.list())).toEqual(['aa-1', 'ab-2', 'c-3']);
      expect(ids(await store.list({ last: 2 }))).toEqual(['ab-2', 'c-3']);
      expect(ids(await store.list({ key: 'key', last: 1 }))).toEqual(['c-3']);
      expect(ids(await store.list({ source: 'default' }))).toEqual(['ab-2']);
      expect(ids(await store.list({ target: 'catalogue' }))).toEqual(['aa-1', 'ab-2']);
      expect(ids(await store.list({ priority: 'bulk' }))).toEqual(['aa-1', 'c-3']);
      expect(ids(await store.list({ idPrefix: 'a' }))).toEqual(['aa-1', 'ab-2']);
      expect(ids(await store.list({ idPrefix: '.' }))).toEqual([]);
      expect(ids(await store.list({ unfinished: true }))).toEqual(['ab-2', 'c-3']);
      expect((await store.get(a.id)).error).toEqual({ status: 422, message: 'cut short' });
    });

    test('jobs keep the order that they came in, whatever their times say', async () => {
      const store = await openNew();
      const added = [];
      for (const [priority, year] of [
        ['bulk', 2999],
        ['prio', 1970],
        ['bulk', 2026],
      ]) {
        added.push(await store.add(aJob({ priority }, { createdAt: `${year}-01-01T00:00:00.000Z` })));
      }
      expect(ids(await store.list())).toEqual(ids(added));
      expect(ids(await store.list({ last: 1 }))).toEqual(ids(added.slice(2)));
      expect(ids(await store.list({ source: 'vendor', after: added[0].number }))).toEqual(ids(added.slice(1)));
    });

    test('an aborted job is unfinished until its part has ended', async () => {
      const store = await openNew();
      const { id } = await addReady(store, 1);
      await store.update(id, abort);
      expect(await store.list({ unfinished: true })).toMatchObject([{ id, state: 'ABORT', origin: CONTENTS }]);
      await store.ledger.endPart((await claim(store, id, 'a')).turn);
      expect(await store.list({ unfinished: true })).toEqual([]);
    });

    test('an abort by another process is not lost in a commit', async () => {
      const settings = await place();
      const [importer, other] = [await open(settings), await open(settings)];
      const { id } = await addReady(importer, 2);
      const plan = { ...(await claim(importer, id, 'a')).turn, rows: [aRow(1)] };
      await importer.ledger.plan(plan);
      await other.update(id, abort);
      expect(await importer.ledger.commit(plan, plan)).toMatchObject({ state: 'ABORT', counts: { created: 1 } });
    });
  });

  describe('ledger', () => {
    test('a plan is unseen until its commit, which moves the counts', async () => {
      const store = await openNew();
      const { id } = await addReady(store, 2);
      const notes = [{ kind: 'values-removed', text: '3 went', count: 3 }];
      const plan = { ...(await claim(store, id, 'a')).turn, rows: [aRow(1, 'updated', { notes }), aRow(2, 'skipped')] };
      await store.ledger.plan(plan);
      expect(await collect(store.ledger.outcomes(id))).toEqual([]);
      expect(await collect(store.feed.read({ after: 0 }))).toEqual([]);

      const job = await store.ledger.commit(plan, plan);
      expect(job).toMatchObject({ counts: { read: 2, updated: 1, skipped: 1 }, notes: { 'values-removed': 3 } });
      expect(await collect(store.ledger.outcomes(id))).toEqual(plan.rows);
      expect((await store.ledger.endPart({ ...plan, chunk: 1 })).state).toBe('DONE');
    });

    test('a chunk is committed once', async () => {
      const store = await openNew();
      const { id } = await addReady(store, 2);
      const plan = { ...(await claim(store, id, 'a')).turn, rows: [aRow(1)] };
      await store.ledger.plan(plan);
      await store.ledger.commit(plan, plan);
      await expect(store.ledger.commit(plan, plan)).rejects.toThrow(LeaseLost);
      await expect(store.ledger.plan(plan)).rejects.toThrow(LeaseLost);
      expect((await store.get(id)).counts.read).toBe(1);
    });

    test('the next holder finds a plan in doubt, with its texts and its progress, and the earlier one is shut out', async () => {
      const store = await openNew();
      const { id } = await addReady(store, 2);
      const original = { syntax: 'iso2709', bytes: Buffer.from([0, 0xff, 0x1d]) };
      const rows = [aRow(1, 'updated', { before: 'old\x1e\0é', after: '' }), aRow(2, 'rejected', { original })];
      const plan = { ...(await claim(store, id, 'a')).turn, rows };
      const process = { processId: 7, loaderProcessId: 'p', pLogFile: null, pRejectFile: null };
      await store.ledger.plan(plan);
      await store.ledger.keepProgress(plan, { ...process, processId: 6 });
      await store.ledger.keepProgress(plan, process);

      const { inDoubt } = await claim(store, id, 'b');
      expect(inDoubt).toEqual({ ...plan, holder: 'b', progress: process });
      await expect(store.ledger.commit(plan, plan)).rejects.toThrow(LeaseLost);
      await expect(store.ledger.withdraw(plan)).rejects.toThrow(LeaseLost);
      await store.ledger.commit(inDoubt, inDoubt);
      expect(await collect(store.ledger.rows(id))).toEqual(rows);
    });

    test('a holder that was frozen cannot plan, though the next one has planned nothing yet', async () => {
      const store = await openNew();
      const { id } = await addReady(store, 1);
      const frozen = await claim(store, id, 'a');
      await claim(store, id, 'b');
      await expect(store.ledger.plan({ ...frozen.turn, rows: [aRow(1)] })).rejects.toThrow(LeaseLost);
      expect((await claim(store, id, 'c')).inDoubt).toBeUndefined();
    });

    test('a withdrawn plan leaves no doubt, and its chunk can be planned anew', async () => {
      const store = await openNew();
      const { id } = await addReady(store, 1);
      const plan = { ...(await claim(store, id, 'a')).turn, rows: [aRow(1, 'created', { after: 'text' })] };
      await store.ledger.plan(plan);
      await store.ledger.withdraw(plan);
      const { turn, inDoubt } = await claim(store, id, 'b');
      expect(inDoubt).toBeUndefined();
      const again = { ...turn, rows: [aRow(1, 'skipped')] };
      await store.ledger.plan(again);
      await store.ledger.commit(again, again);
      expect(await collect(store.ledger.rows(id))).toEqual(again.rows);
    });

    test('results that differ from the plan take its place', async () => {
      const store = await openNew();
      const { id } = await addReady(store, 2);
      const plan = {
        ...(await claim(store, id, 'a')).turn,
        rows: [aRow(1, 'created', { after: 'a' }), aRow(2, 'created', { after: 'b' })],
      };
      const refused = aRow(1, 'rejected', {
        reason: 'refused',
        original: { syntax: 'turtle', bytes: Buffer.from('a') },
      });
      await store.ledger.plan(plan);
      const job = await store.ledger.commit(plan, { rows: [refused, plan.rows[1]] });
      expect(job.counts).toMatchObject({ read: 2, created: 1, rejected: 1 });
      expect(await collect(store.ledger.rows(id))).toEqual([refused, plan.rows[1]]);
    });

    test('outcomes come in order of sequence, however they were chunked, and can be filtered', async () => {
      const store = await openNew();
      const chunks = [[3, 9], [1, 4], [2], [10, 11], [5, 6], [12], [7, 8]];
      const { id } = await addLoaded(
        store,
        chunks.map((chunk) => chunk.map((n) => aRow(n, n % 4 ? 'created' : 'rejected'))),
      );
      expect(await sequences(store.ledger.outcomes(id))).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]);
      expect(await sequences(store.ledger.outcomes(id, { after: 8 }))).toEqual([9, 10, 11, 12]);
      expect(await sequences(store.ledger.outcomes(id, { statuses: ['rejected'], after: 4 }))).toEqual([8, 12]);
    });

    test('a row holds versions of 15 MiB before and after, and a chunk 6 MiB of reasons', async () => {
      const store = await openNew();
      // Noise, so that a store cannot pack it small.
      const [before, after, reason] = [15, 15, 6].map((mebibytes, seed) =>
        createHash('shake128', { outputLength: (mebibytes << 20) * 0.75 })
          .update(`${seed}`)
          .digest('base64'),
      );
      const { id } = await addLoaded(store, [[aRow(1, 'updated', { before, after, reason })]]);
      const [row] = await collect(store.ledger.rows(id));
      expect([row.before === before, row.after === after, row.reason === reason]).toEqual([true, true, true]);
    });

    test("a source's marks name its last committed step, and a planned one after it", async () => {
      const store = await openNew();
      const first = await addLoaded(store, [[aRow(1)], [aRow(2)]]);
      const other = await addLoaded(store, [[aRow(1)]], { source: 'other' });
      await addLoaded(store, [[aRow(1)]], { dryRun: true });
      const { id } = await addReady(store, 1);
      const plan = { ...(await claim(store, id, 'a')).turn, rows: [aRow(1)], step: 3 };
      await store.ledger.plan(plan);

      const committed = { step: 2, chunk: `${first.id}:UPSERT:1` };
      expect(Object.fromEntries(await store.ledger.marks())).toEqual({
        vendor: { committed, planned: { step: 3, chunk: `${id}:UPSERT:0` } },
        other: { committed: { step: 1, chunk: `${other.id}:UPSERT:0` } },
      });
      expect(await store.ledger.outcomesOfStep('vendor', 3)).toEqual(plan.rows);
      expect((await claim(store, id, 'a')).inDoubt.step).toBe(3);
      await store.ledger.withdraw(plan);
      expect(Object.fromEntries(await store.ledger.marks('vendor'))).toEqual({ vendor: { committed } });
    });

    test('a holder that did not give its part back counts as a break, until the next commit', async () => {
      const store = await openNew();
      const { id } = await addReady(store, 2);
      const breaksAt = async (holder) => (await claim(store, id, holder)).job.parts.UPSERT.breaks;
      expect([await breaksAt('a'), await breaksAt('b'), await breaksAt('c')]).toEqual([0, 1, 2]);
      await store.update(id, (job) => leavePart(job, 'UPSERT', 'c'));
      expect(await breaksAt('d')).toBe(2);
      const plan = { ...(await claim(store, id, 'd')).turn, rows: [aRow(1)] };
      await store.ledger.plan(plan);
      expect((await store.ledger.commit(plan, plan)).parts.UPSERT.breaks).toBe(0);
    });
  });

  describe('history', () => {
    test("a record's outcomes are found by its 001, oldest first, less those of dry runs", async () => {
      const store = await openNew();
      const first = await addLoaded(store, [[aRow(1, 'created', { id: '(FI)77', after: 'a' }), aRow(2)]]);
      await addLoaded(store, [[aRow(1, 'updated', { id: '77' })]], { dryRun: true });
      const second = await addLoaded(store, [[aRow(1, 'skipped', { id: '77' })]], { source: 'other' });
      expect(await collect(store.ledger.history('77'))).toMatchObject([
        { job: first.id, source: 'vendor', row: { id: '(FI)77', after: 'a' } },
        { job: second.id, source: 'other', row: { status: 'skipped' } },
      ]);
    });

    test('a record is not found by the id of its neighbour', async () => {
      const store = await openNew();
      const ids = ['7', '77', '78', '777', '7😀'];
      await addLoaded(store, [ids.map((id, index) => aRow(index + 1, 'created', { id }))]);
      for (const id of ids) expect(await collect(store.ledger.history(id))).toMatchObject([{ row: { id } }]);
      expect(await collect(store.ledger.history('79'))).toEqual([]);
    });

    test("dropping a job's versions keeps its outcomes, its rejected records and other jobs' versions", async () => {
      const store = await openNew();
      const rejected = aRow(2, 'rejected', { original: { syntax: 'mrk', bytes: Buffer.from('=LDR') } });
      const rows = [aRow(1, 'updated', { before: 'a', after: 'b' }), rejected];
      const [pruned, kept] = [await addLoaded(store, [rows]), await addLoaded(store, [rows])];
      await store.ledger.dropVersions(pruned.id, () => true);
      expect(await collect(store.ledger.rows(pruned.id))).toEqual([aRow(1, 'updated', { after: 'b' }), rejected]);
      await store.ledger.dropVersions(pruned.id, () => false);
      expect(await collect(store.ledger.rows(pruned.id))).toEqual([aRow(1, 'updated'), rejected]);
      expect(await collect(store.ledger.rows(kept.id))).toEqual(rows);
    });
  });

  describe('leases', () => {
    test('of those who ask at once, one gets the lease, and the next gets it once it is released', async () => {
      const { leases } = await openNew();
      const taken = (await Promise.all([1, 2, 3, 4].map(() => Lease.take(leases, 'work', 60)))).filter(Boolean);
      expect(taken).toHaveLength(1);
      await taken[0].release();
      expect(await leases.take('work', 'next', 60_000)).toBeGreaterThan(taken[0].number);
    });

    test('one that has run out is taken over, and its holder learns so when it renews', async () => {
      const { leases } = await openNew();
      const first = await leases.take('work', 'frozen', 50);
      await eventually(async () => !(await leases.isHeld('work')));
      expect(await leases.take('work', 'next', 60_000)).toBeGreaterThan(first);
      expect(await leases.isHeld('work')).toBe(true);
      expect(await leases.renew('work', 'frozen', 50)).toBe(false);
      await leases.release('work', 'frozen');
      expect(await leases.renew('work', 'next', 60_000)).toBe(true);
    });

    test("a dead process's lease is free at once, but only on its own machine", async () => {
      const { leases } = await openNew();
      const { pid } = spawnSync(process.execPath, ['-e', '0']);
      await leases.take('here', `${thisProcess.split('-')[0]}-${pid}-a`, 60_000);
      await leases.take('elsewhere', `0123456789ab-${pid}-a`, 60_000);
      expect([await leases.isHeld('here'), await leases.isHeld('elsewhere')]).toEqual([false, true]);
      expect(await leases.take('here', 'next', 60_000)).toBeDefined();
      expect(await leases.take('elsewhere', 'next', 60_000)).toBeUndefined();
    });
  });
}
