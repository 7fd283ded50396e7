import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  abort,
  claimPart,
  commitChunk,
  decodeItem,
  EMPTY_PART,
  encodeItem,
  endPart,
  failQueueing,
  isFinished,
  jobKey,
  makeReady,
  openParts,
  STATUSES,
} from '../src/index.ts';
import { aJob, aRow, CONTENTS, REQUEST } from './fixtures.ts';

const turn = (chunk, part = 'UPSERT') => ({ job: '', part, chunk, holder: 'a' });
const claimed = (total) => claimPart(makeReady(aJob(), total, CONTENTS), 'UPSERT', 'a');

test('a job has no part to take until it is ready', () => {
  expect(openParts(aJob())).toEqual([]);
  expect(openParts(makeReady(aJob(), 1, CONTENTS))).toEqual(['UPSERT']);
});

test('records read are the sum of the outcomes, whatever the chunks', () => {
  const chunks = fc.array(fc.array(fc.constantFrom(...STATUSES)));
  fc.assert(
    fc.property(chunks, (chunks) => {
      const all = chunks.flat();
      const loaded = chunks.reduce(
        (job, statuses, chunk) =>
          commitChunk(
            job,
            turn(chunk),
            statuses.map((status) => aRow(1, status)),
          ),
        claimed(all.length),
      );
      const expected = STATUSES.map((status) => [status, all.filter((other) => other === status).length]);
      expect(loaded.counts).toEqual({ read: all.length, ...Object.fromEntries(expected) });
      expect(endPart(loaded, turn(chunks.length)).state).toBe('DONE');
    }),
    { seed: 1 },
  );
});

test('a job that lacks outcomes ends in ERROR, with the number missing', () => {
  const job = endPart(commitChunk(claimed(3), turn(0), [aRow(1)]), turn(1));
  expect(job).toMatchObject({ state: 'ERROR', error: { message: expect.stringContaining('2 of its 3 records') } });
});

test('a failure ends a job only when its last part has ended', () => {
  const part = { ...EMPTY_PART, state: 'IMPORTING', holder: 'a' };
  const failure = { status: 400, message: 'bad request' };
  const failed = commitChunk(
    { ...claimed(1), parts: { CREATE: part, UPDATE: part } },
    turn(0, 'CREATE'),
    [aRow(1)],
    failure,
  );
  const halfEnded = endPart(failed, turn(1, 'CREATE'));
  expect(halfEnded.state).toBe('IMPORTING');
  expect(endPart(halfEnded, turn(0, 'UPDATE'))).toMatchObject({ state: 'ERROR', error: failure });
});

test('a job aborted while it is queued still gets its part, so that its records are skipped', () => {
  const job = makeReady(abort(aJob()), 1, CONTENTS);
  expect([job.state, isFinished(job)]).toEqual(['ABORT', false]);
});

test('an abort stays, also where the delivery then turns out to be bad', () => {
  const job = failQueueing(abort(aJob()), { status: 422, message: 'cut short' });
  expect([job.state, isFinished(job)]).toEqual(['ABORT', true]);
});

test('a finished job cannot be aborted', () => {
  expect(abort(endPart(claimed(0), turn(0))).state).toBe('DONE');
});

test("a job's key follows its source, options and bytes, but not its priority", () => {
  const requests = [
    {},
    { source: 'b' },
    { operation: 'DELETE' },
    { replace: true },
    { allow: ['conflicts', 'stale', 'deletions'] },
  ];
  const keys = [...requests.map((change) => jobKey({ ...REQUEST, ...change }, 'aa')), jobKey(REQUEST, 'bb')];
  expect(new Set(keys).size).toBe(6);
  expect(jobKey({ ...REQUEST, priority: 'prio' }, 'aa')).toBe(keys[0]);
});

test("a rejected record's bytes travel unchanged", () => {
  fc.assert(
    fc.property(fc.uint8Array(), fc.string({ unit: 'binary' }), (bytes, reason) => {
      const original = { syntax: 'iso2709', bytes: Buffer.from(bytes) };
      const item = { kind: 'rejected', sequence: 1, position: { entry: 'a\nb', number: 1 }, reason, original };
      expect(decodeItem(encodeItem(item))).toEqual(item);
    }),
    { seed: 1 },
  );
});
