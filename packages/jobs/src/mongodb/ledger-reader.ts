import type { Collection, Document } from 'mongodb';
import { committedChange } from '../committed-change.ts';
import type { Job, Operation } from '../model/job.ts';
import { type LedgerRow, searchName } from '../model/outcome.ts';
import type { CommittedChange, HistoryRow, OutcomeFilter } from '../store.ts';
import { isCommitted, type LoadedChunk, stemOf } from './chunk-document.ts';
import type { Connection } from './connection.ts';
import type { JobCollections } from './job-collections.ts';
import type { ChunkResults } from './melinda-results.ts';
import type { RowPacker } from './packed-rows.ts';

const CHUNKS_A_PAGE = 5;
/** Only these are indexed, which spares the server a set of keys for each plan. */
const LOADED = { committedAt: { $exists: true } };

/** Reads the committed chunks of the ledger. */
export class LedgerReader {
  readonly #connection: Connection;
  readonly #chunks: Collection;
  readonly #jobs: JobCollections;
  readonly #packer: RowPacker;

  constructor(connection: Connection, jobs: JobCollections, packer: RowPacker) {
    this.#connection = connection;
    this.#chunks = connection.collection('ledger');
    this.#jobs = jobs;
    this.#packer = packer;
  }

  async makeIndexes(): Promise<void> {
    const ifLoaded = { partialFilterExpression: LOADED };
    await this.#connection.index('ledger', { job: 1, first: 1, _id: 1, last: 1 }, ifLoaded);
    await this.#connection.index('ledger', { committedAt: 1, _id: 1 }, ifLoaded);
    await this.#connection.index('ledger', { stems: 1 }, ifLoaded);
  }

  /** The chunks of two parts overlap, so a row waits until no later chunk can begin before it. */
  async *rows(job: string, { statuses, after = 0 }: OutcomeFilter, withTexts: boolean): AsyncIterable<LedgerRow> {
    const query = { job, last: { $gt: after }, statuses: statuses && { $in: statuses } };
    let waiting: LedgerRow[] = [];
    for await (const chunk of this.#committed(query, 'first', 0, withTexts)) {
      yield* waiting.filter(({ sequence }) => sequence < chunk.first);
      const rows = await this.#packer.unpack(chunk.outcomes, chunk.texts);
      waiting = [
        ...waiting.filter(({ sequence }) => sequence >= chunk.first),
        ...rows.filter(({ sequence, status }) => sequence > after && (statuses?.includes(status) ?? true)),
      ].sort((a, b) => a.sequence - b.sequence);
    }
    yield* waiting;
  }

  async *changes(from: Date, until: Date): AsyncIterable<CommittedChange> {
    for await (const chunk of this.#committed({ committedAt: { $lt: until } }, 'committedAt', from, false)) {
      const job = { id: chunk.job, source: chunk.source, dryRun: chunk.dryRun };
      for (const outcome of await this.#packer.unpack(chunk.outcomes)) {
        const change = committedChange(job, outcome, chunk.committedAt.toISOString());
        if (change) yield change;
      }
    }
  }

  async *history(name: string): AsyncIterable<HistoryRow> {
    const chunks = this.#committed({ stems: stemOf(name), dryRun: false }, 'committedAt', new Date(0), true);
    for await (const { job, source, committedAt, outcomes, texts } of chunks) {
      for (const row of await this.#packer.unpack(outcomes, texts)) {
        if (row.id !== null && searchName(row.id) === name)
          yield { job, source, committedAt: committedAt.toISOString(), row };
      }
    }
  }

  chunksOf(job: string): AsyncIterable<LoadedChunk> {
    return this.#committed({ job }, 'first', 0, true);
  }

  async *results(job: string, part: Operation): AsyncIterable<ChunkResults> {
    for await (const { outcomes, loader } of this.#committed({ job, part }, 'first', 0, false)) {
      yield { outcomes: await this.#packer.unpack(outcomes), loader: loader && JSON.parse(loader) };
    }
  }

  /** Pages by the last key seen, since a cursor would not outlive a slow reader or a restart of the server. */
  async *#committed(
    query: Document,
    order: 'first' | 'committedAt',
    start: number | Date,
    withTexts: boolean,
  ): AsyncIterable<LoadedChunk> {
    const options = {
      sort: { [order]: 1, _id: 1 } as const,
      limit: CHUNKS_A_PAGE,
      projection: withTexts ? {} : { texts: 0 },
    };
    let [from, afterId] = [start, ''];
    let job: Job | undefined;
    // By part, the chunk that was passed over. Those after it would leave a hole, should they be committed meanwhile.
    const passed = new Map<string, number>();
    for (;;) {
      const rest = { [order]: { $gte: from }, $nor: [{ [order]: from, _id: { $lte: afterId } }] };
      const page = await this.#connection.patiently(() =>
        this.#chunks.find<LoadedChunk>({ $and: [LOADED, query, rest] } as Document, options).toArray(),
      );
      for (const chunk of page) {
        [from, afterId] = [chunk[order], chunk._id];
        const part = `${chunk.job}:${chunk.part}`;
        if (chunk.chunk > (passed.get(part) ?? chunk.chunk)) continue;
        if (job?.id !== chunk.job || !isCommitted(chunk, job)) job = (await this.#jobs.find(chunk.job))?.job;
        if (isCommitted(chunk, job)) yield chunk;
        else passed.set(part, chunk.chunk);
      }
      if (page.length < CHUNKS_A_PAGE) return;
    }
  }
}
