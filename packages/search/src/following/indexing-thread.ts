import { Worker } from 'node:worker_threads';
import type { Settings } from '@accession/config';
import { BATCH_THREAD } from '@accession/service';
import type { jobStoreSettings } from '@accession/stores';

export interface IndexingWork {
  readonly path: string;
  readonly settings: Settings<typeof jobStoreSettings>;
}

/** A position to read the feed up to. */
export type IndexingRequest = number | 'stop';

/** Reads the feed beside a load or the dashboard, with its own connections to the job store and the index. */
export class IndexingThread {
  readonly #worker: Worker;
  readonly #ended: Promise<Error>;

  constructor(work: IndexingWork) {
    this.#worker = new Worker(new URL('./search-worker.js', import.meta.url), { ...BATCH_THREAD, workerData: work });
    let fault = new Error('the thread that makes the search index was stopped');
    this.#worker.on('error', (error: Error) => {
      fault = error;
    });
    this.#ended = new Promise((resolve) => this.#worker.once('exit', () => resolve(fault)));
  }

  /** One call at a time. After a failure the thread has ended. */
  async readFeed(until: number): Promise<void> {
    const done = new Promise<undefined>((resolve) => this.#worker.once('message', () => resolve(undefined)));
    this.#worker.postMessage(until satisfies IndexingRequest);
    const fault = await Promise.race([done, this.#ended]);
    if (fault) throw fault;
  }

  async close(): Promise<void> {
    this.#worker.postMessage('stop' satisfies IndexingRequest);
    await this.#ended;
  }
}
