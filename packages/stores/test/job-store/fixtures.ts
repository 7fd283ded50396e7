import { readSettings } from '@accession/config';
import { makeReady, turnOf } from '@accession/jobs';
import { silentLogger } from '@accession/logger';
import { onTestFinished } from 'vitest';
import { aJob, CONTENTS } from '../../../jobs/test/fixtures.ts';
import { jobStoreSettings, openJobStore } from '../../src/index.ts';

export { aJob, aRow, CONTENTS } from '../../../jobs/test/fixtures.ts';

export async function open(layer) {
  const opening = { log: silentLogger, signal: new AbortController().signal, patienceMs: 60_000 };
  const store = await openJobStore(readSettings(jobStoreSettings, [layer]), opening);
  onTestFinished(() => store.close());
  return store;
}

/** Claims the job's part as an importer does. `turn` makes a plan of the next chunk, given its rows. */
export async function claim(store, id, holder, part = 'UPSERT') {
  const { job, inDoubt } = await store.ledger.claim(id, part, holder);
  return { job, inDoubt, turn: { ...turnOf({ job, part }, holder), source: job.source, dryRun: job.dryRun } };
}

export async function addReady(store, total, request = {}, identity = {}) {
  const { id } = await store.add(aJob(request, identity));
  return store.update(id, (job) => makeReady(job, total, CONTENTS));
}

/** Adds a job and commits these chunks of rows, each as its source's next step if the job is for the catalogue. */
export async function addLoaded(store, chunks, request = {}) {
  let job = await addReady(store, chunks.flat().length, request);
  const { turn } = await claim(store, job.id, 'importer', job.operation);
  let last = (await store.ledger.marks(job.source)).get(job.source)?.committed?.step ?? 0;
  for (const [chunk, rows] of chunks.entries()) {
    const step = job.target === 'catalogue' && !job.dryRun ? ++last : undefined;
    const plan = { ...turn, chunk, rows, step };
    await store.ledger.plan(plan);
    job = await store.ledger.commit(plan, { rows });
  }
  return job;
}
