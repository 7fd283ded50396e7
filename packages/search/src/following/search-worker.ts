import { on } from 'node:events';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { silentLogger } from '@accession/logger';
import { PATIENCE_MS, unlessStopped } from '@accession/service';
import { openJobStore } from '@accession/stores';
import { SearchIndex } from '../search-index.ts';
import { readFeed } from './catch-up.ts';
import type { IndexingRequest, IndexingWork } from './indexing-thread.ts';

/** A job store that is away keeps its callers waiting for as long as it takes. */
const STOPPING_MS = 2000;

const parent = parentPort as MessagePort;
const { path, settings }: IndexingWork = workerData;
const stop = new AbortController();
const { signal } = stop;
const requests = on(parent, 'message', { signal });
parent.on('message', (request: IndexingRequest) => {
  if (request !== 'stop') return;
  stop.abort();
  setTimeout(() => process.exit(), STOPPING_MS);
});

async function work(): Promise<void> {
  const jobs = await openJobStore(settings, { log: silentLogger, signal, patienceMs: PATIENCE_MS.command });
  const index = await SearchIndex.open(path);
  try {
    for await (const [request] of requests) {
      if (request === 'stop') return;
      await readFeed(index, jobs, request, signal);
      parent.postMessage('done');
    }
  } finally {
    index.close();
    await jobs.close();
  }
}

await work().catch(unlessStopped(signal));
// This ends only the thread.
process.exit();
