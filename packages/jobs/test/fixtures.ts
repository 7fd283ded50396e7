import { randomUUID } from 'node:crypto';
import { readSettings } from '@accession/config';
import { silentLogger } from '@accession/logger';
import { onTestFinished } from 'vitest';
import { claimPart, jobStoreSettings, makeReady, newJob, openJobStore } from '../src/index.ts';

export const REQUEST = {
  source: 'vendor',
  target: 'catalogue',
  priority: 'bulk',
  operation: 'UPSERT',
  replace: false,
  complete: false,
  force: false,
  dryRun: false,
};

export const CONTENTS = { entries: { read: 1, ignored: 1, ignoredNames: ['README.pdf'] }, splitterReport: [] };

let clock = Date.UTC(2026, 0, 1);

export function aJob(request = {}, identity = {}) {
  clock += 1000;
  const createdAt = new Date(clock).toISOString();
  return newJob(
    { ...REQUEST, ...request },
    { id: randomUUID(), key: 'key', delivery: 'a.zip', createdAt, ...identity },
  );
}

export function aRow(sequence, status = 'created', more = {}) {
  const position = { entry: 'a.mrc', number: sequence };
  return { sequence, position, status, format: 'marc', id: `id${sequence}`, reason: null, notes: [], ...more };
}

export async function open(layer) {
  const opening = { log: silentLogger, signal: new AbortController().signal, patienceMs: 60_000 };
  const store = await openJobStore(readSettings(jobStoreSettings, [layer]), opening);
  onTestFinished(() => store.close());
  return store;
}

/** Claims the job's part as an importer does, and gives the turn of its next chunk. */
export async function claim(store, id, holder, part = 'UPSERT') {
  const job = await store.update(id, (job) => claimPart(job, part, holder));
  const turn = { job: id, part, chunk: job.parts[part].chunks, holder };
  return { turn, inDoubt: await store.ledger.inDoubt(turn) };
}

export async function addReady(store, total, request = {}) {
  const job = aJob(request);
  await store.add(job);
  return store.update(job.id, (job) => makeReady(job, total, CONTENTS));
}

/** Adds a job and commits these chunks of rows. */
export async function addLoaded(store, chunks, request = {}) {
  let job = await addReady(store, chunks.flat().length, request);
  const { turn } = await claim(store, job.id, 'importer', job.operation);
  for (const [chunk, rows] of chunks.entries()) {
    const plan = { ...turn, chunk, rows };
    await store.ledger.plan(plan);
    job = await store.ledger.commit(plan, { rows });
  }
  return job;
}
