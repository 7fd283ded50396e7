import { type Collection, type Document, MongoBulkWriteError } from 'mongodb';
import type { ChunkTurn } from '../model/transitions.ts';
import type { LoaderResult } from '../store.ts';
import { chunkId, type LoadedChunk } from './chunk-document.ts';
import { type Connection, DUPLICATE_KEY } from './connection.ts';

type Reported = Pick<LoadedChunk, '_id' | 'job' | 'loader' | 'committedAt'>;

const MOST_WAITING = 20;
const LONGEST_WAIT_MS = 1000;

/**
 * Copies the loader's reports from the ledger to Melinda's collection `logs`. They go in batches, within a second,
 * so that few chunks wait for it. What a crash cuts off is copied by the part's next holder.
 */
export class LoadLogs {
  readonly #connection: Connection;
  readonly #logs: Collection<{ _id: string }>;
  readonly #waiting = new Map<string, Reported>();
  #timer: NodeJS.Timeout | undefined;

  constructor(connection: Connection) {
    this.#connection = connection;
    this.#logs = connection.collection('logs');
  }

  async add({ _id, job, loader, committedAt }: Reported): Promise<void> {
    if (loader) this.#waiting.set(_id, { _id, job, loader, committedAt });
    // `catchUp` counts chunks, so those with no report must not push a waiting one out of its sight.
    if (!loader || this.#waiting.size >= MOST_WAITING) await this.flush();
    else this.#timer ??= setTimeout(() => this.tryFlush(), LONGEST_WAIT_MS).unref();
  }

  /** Adds the reports that an earlier holder may have had waiting. */
  async catchUp(turn: ChunkTurn): Promise<void> {
    const length = Math.min(turn.chunk, MOST_WAITING);
    if (length === 0) return;
    const ids = Array.from({ length }, (_, back) => chunkId({ ...turn, chunk: turn.chunk - back - 1 }));
    const logged = await this.#connection.patiently(() => this.#logs.distinct('_id', { _id: { $in: ids } }));
    const missing = { _id: { $in: ids.filter((id) => !logged.includes(id)) }, loader: { $exists: true } };
    const projection = { job: 1, loader: 1, committedAt: 1 };
    const chunks = await this.#connection.patiently(() =>
      this.#connection.collection<Reported>('ledger').find(missing, { projection }).toArray(),
    );
    await this.#connection.patiently(() => this.#insert(chunks));
  }

  flush(): Promise<void> {
    return this.#connection.patiently(() => this.#writeWaiting());
  }

  /** Never fails: what is not written now stays for the next flush, or the next holder. */
  tryFlush(): Promise<void> {
    return this.#writeWaiting().catch(() => {});
  }

  async #writeWaiting(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const batch = [...this.#waiting.values()];
    await this.#insert(batch);
    for (const { _id } of batch) this.#waiting.delete(_id);
  }

  async #insert(chunks: readonly Reported[]): Promise<void> {
    if (chunks.length === 0) return;
    try {
      await this.#logs.insertMany(chunks.map(logItem), { ordered: false });
    } catch (error) {
      if (!(error instanceof MongoBulkWriteError)) throw error;
      // The driver wraps even a lost connection, which `patiently` must see for what it is.
      if (error.errorResponse instanceof Error) throw error.errorResponse;
      const refusals = [error.writeErrors].flat();
      if (refusals.length === 0 || refusals.some(({ code }) => code !== DUPLICATE_KEY)) throw error;
    }
  }
}

function logItem({ _id, job, loader = '', committedAt }: Reported): Document & { _id: string } {
  const { report }: LoaderResult = JSON.parse(loader);
  return {
    _id,
    logItemType: 'LOAD_PROCESS_LOG',
    correlationId: job,
    ...report,
    creationTime: committedAt,
    protected: false,
  };
}
