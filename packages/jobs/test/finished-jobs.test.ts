import { join } from 'node:path';
import { eventually, temporaryFolder } from '@accession/testing';
import { expect, test } from 'vitest';
import { abort, openSqliteJobStore, watchFinishedJobs } from '../src/index.ts';
import { aJob } from './fixtures.ts';

test('a job that another process finishes is noticed, whether or not it was seen unfinished', async () => {
  const stop = new AbortController();
  const path = join(temporaryFolder(), 'jobs.sqlite');
  const [ours, theirs] = [await openSqliteJobStore(path), await openSqliteJobStore(path)];
  const job = (id, dryRun = false) => aJob({ dryRun }, { id });
  await theirs.add(job('slow'));
  let calls = 0;
  const watching = watchFinishedJobs(ours, stop.signal, () => calls++);
  await eventually(() => calls === 1);

  await theirs.add(abort(job('quick')));
  for (let number = 0; number < 10; number++) await theirs.add(abort(job(`preview ${number}`, true)));
  await eventually(() => calls === 2);
  await theirs.update('slow', abort);
  await eventually(() => calls === 3);
  stop.abort();
  await watching;
  expect(calls).toBe(3);
  await Promise.all([ours.close(), theirs.close()]);
});
