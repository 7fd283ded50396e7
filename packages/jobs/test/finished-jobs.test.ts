import { silentLogger } from '@accession/logger';
import { eventually, temporaryFolder } from '@accession/testing';
import { expect, test } from 'vitest';
import { abort, newJob, openJobStore, watchFinishedJobs } from '../src/index.ts';

test('a job that another process finishes is noticed, whether or not it was seen unfinished', async () => {
  const stop = new AbortController();
  const opening = { log: silentLogger, signal: stop.signal, patienceMs: 0 };
  const settings = { ACCESSION_DATA: temporaryFolder() };
  const [ours, theirs] = [await openJobStore(settings, opening), await openJobStore(settings, opening)];
  const job = (id, dryRun = false) =>
    newJob({ operation: 'UPSERT', dryRun }, { id, key: id, delivery: id, createdAt: new Date().toISOString() });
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
