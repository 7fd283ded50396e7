import { jobKey, NO_CONTENTS, newJob } from '@accession/jobs';
import { describe, expect, test } from 'vitest';
import { doublingJob, howUndone, repeatedJob } from '../src/index.ts';

const USUAL = {
  ...{ source: 'vendor', target: 'catalogue', priority: 'bulk', operation: 'UPSERT', dryRun: false },
  ...{ replace: false, complete: false, allow: [] },
};

/** Jobs in the order that they came, with the ids "1", "2" and so on. Each has changed a record unless it says otherwise. */
function history(jobs, common = {}) {
  return jobs.map(
    ({ bytes, name = bytes, undoes, state = 'DONE', counts = { created: 1 }, addresses, ...asked }, index) => {
      const request = { ...USUAL, ...common, ...asked };
      const origin = undoes
        ? { kind: 'undo', job: undoes }
        : { kind: 'delivery', name, addresses, ...request, ...NO_CONTENTS };
      const job = newJob(request, origin, {
        id: `${index + 1}`,
        key: undoes ? null : jobKey(request, bytes),
        createdAt: '',
      });
      return { ...job, number: index + 1, state, counts: { ...job.counts, ...counts } };
    },
  );
}

function handed({ name = 'A', byCommand = false, address, ...asked }) {
  return { request: { ...USUAL, ...asked }, sha256: 'A', name, byCommand, inFolder: false, address };
}

const [A, B] = [{ bytes: 'A' }, { bytes: 'B' }];
const RUN = { byCommand: true };

describe('the bytes A', () => {
  test.each([
    ['right after A', [A], {}, '1'],
    ['under another name', [A], { name: 'copy' }, '1'],
    ['as a dry run', [A], { dryRun: true }, '1'],
    ['after a job that changed nothing', [A, { ...B, counts: { skipped: 1 } }], {}, '1'],
    ['after a dry run of B', [A, { ...B, dryRun: true }], {}, '1'],
    ['after A, B and A', [A, B, A], {}, '3'],
    ['after an undo that changed nothing', [A, { undoes: '1', counts: {}, state: 'ABORT' }], {}, '1'],
  ])('are a repeat %s', (_, jobs, how, id) => {
    expect(repeatedJob(handed(how), history(jobs))).toMatchObject({ job: { id }, sourceHasChanged: false });
  });

  test("are a repeat under run after B, since that job is the last of this file's name", () => {
    expect(repeatedJob(handed(RUN), history([A, B]))).toMatchObject({ job: { id: '1' }, sourceHasChanged: true });
  });

  test.each([
    ['after other bytes only', [B], {}],
    ['in the inbox after A and B', [A, B], {}],
    ['in the inbox while B waits', [A, { ...B, state: 'IN_QUEUE', counts: {} }], {}],
    ['under run --complete after A and B', [{ ...A, complete: true }, B], { ...RUN, complete: true }],
    ['under run after B had the same name', [A, { ...B, name: 'A' }], RUN],
    ['under run with a new name, after A and B', [A, B], { ...RUN, name: 'copy' }],
    ['with another operation', [A], { operation: 'DELETE' }],
    ['with a guard lifted', [A], { allow: ['stale'] }],
    ['with another encoding', [A], { encoding: 'windows-1251' }],
    ['after A failed', [{ ...A, state: 'ERROR' }], RUN],
    ['after A was aborted', [{ ...A, state: 'ABORT' }], RUN],
    ['after a dry run of A', [{ ...A, dryRun: true }], RUN],
    ['after A was undone', [A, { undoes: '1' }], RUN],
    ['after A was partly undone', [A, { undoes: '1', counts: { deleted: 1, rejected: 1 } }], RUN],
  ])('load %s', (_, jobs, how) => expect(repeatedJob(handed(how), history(jobs))).toBeUndefined());
});

test.each([
  ['the same call', A, {}, true],
  ['--force', A, { allow: ['conflicts', 'stale', 'deletions'] }, true],
  ['another source', A, { source: 'other' }, true],
  ['a job that failed after it had created', { ...A, state: 'ERROR' }, {}, true],
  ['a job that does not know what it created', { ...A, state: 'ERROR', counts: { unknown: 1 } }, {}, true],
  ['a job that created nothing', { ...A, state: 'ERROR', counts: { rejected: 1 } }, {}, false],
  ['a dry run', { ...A, dryRun: true }, {}, false],
  ['an UPDATE', { ...A, operation: 'UPDATE', counts: { updated: 1 } }, {}, false],
  ['other bytes', B, {}, false],
  ['another server', A, { address: 'second' }, false],
])('whether a CREATE in Aleph is a repeat, given %s', (_, job, how, expected) => {
  const create = { target: 'record-load-api', operation: 'CREATE' };
  const jobs = history([{ ...job, addresses: ['first'] }], create);
  expect(doublingJob(handed({ ...create, address: 'first', ...how }), jobs) !== undefined).toBe(expected);
});

const UNDO = { undoes: '1', counts: { deleted: 2 } };
const WITH_CONFLICT = { undoes: '1', counts: { deleted: 1, rejected: 1 } };

test.each([
  ['no undo', [B], 'not'],
  ["another job's undo", [B, { undoes: '2' }], 'not'],
  ['an undo', [UNDO], 'wholly'],
  ['an undo with nothing but conflicts', [{ undoes: '1', counts: { rejected: 2 } }], 'not'],
  ['an undo that left a conflict', [WITH_CONFLICT], 'partly'],
  ['an aborted undo', [{ ...UNDO, state: 'ABORT' }], 'partly'],
  ['an undo that is under way', [{ ...UNDO, state: 'IMPORTING' }], 'partly'],
  [
    'a second undo that finished the first',
    [WITH_CONFLICT, { undoes: '1', counts: { deleted: 1, skipped: 1 } }],
    'wholly',
  ],
  ['an undo that was undone', [UNDO, { undoes: '2' }], 'not'],
  ['an undo that was partly undone', [UNDO, { undoes: '2', counts: { created: 1, rejected: 1 } }], 'partly'],
  ['an undo whose undo was undone', [UNDO, { undoes: '2' }, { undoes: '3' }], 'wholly'],
])('how far a job is undone after %s', (_, later, expected) => {
  const [job, ...others] = history([A, ...later]);
  expect(howUndone(job, others)).toBe(expected);
});
