import type { Collection, Document } from 'mongodb';
import type { ChunkOfRows } from '../chunk-rows.ts';
import type { Mark, OutcomeFilter, SourceMarks } from '../ledger.ts';
import { sourceMarks } from '../ledger.ts';
import {
  COMMITTED,
  type CommitPlace,
  type CommittedChunk,
  LEDGER,
  NUMBERED,
  type PlannedChunk,
  STEPPED,
} from './chunk-document.ts';
import type { Connection } from './connection.ts';
import type { RowPacker } from './packed-rows.ts';

type Stepped = { readonly _id: string; readonly step: number; readonly commit?: number };

const CHUNKS_A_PAGE = 5;

/** The queries on the collection `ledger`. */
export class ChunkReader {
  readonly #connection: Connection;
  readonly #chunks: Collection;
  readonly #packer: RowPacker;

  constructor(connection: Connection, packer: RowPacker) {
    this.#connection = connection;
    this.#chunks = connection.collection(LEDGER);
    this.#packer = packer;
  }

  /** The place of the last commit, or zeros before the first. */
  async lastPlace(): Promise<CommitPlace> {
    const options = { sort: { commit: -1 }, projection: { _id: 0, commit: 1, position: 1 } } as const;
    const last = await this.#connection.retryWhileAway(() => this.#chunks.findOne<CommitPlace>(NUMBERED, options));
    return last ?? { commit: 0, position: 0 };
  }

  /** Pages by the last key seen, since a cursor would not outlive a slow reader or a restart of the server. */
  async *committed(
    query: Document,
    order: 'first' | 'commit' | 'position',
    withTexts: boolean,
  ): AsyncIterable<CommittedChunk> {
    // The chunks of two parts can begin with the same sequence number.
    const sort = order === 'first' ? ({ first: 1, _id: 1 } as const) : ({ [order]: 1 } as const);
    const options = { sort, limit: CHUNKS_A_PAGE, projection: withTexts ? {} : { texts: 0 } };
    for (let rest: Document = {}; ; ) {
      const page = await this.#connection.retryWhileAway(() =>
        this.#chunks.find<CommittedChunk>({ $and: [COMMITTED, query, rest] } as Document, options).toArray(),
      );
      yield* page;
      const last = page[CHUNKS_A_PAGE - 1];
      if (!last) return;
      rest = { [order]: { $gte: last[order] }, $nor: [{ [order]: last[order], _id: { $lte: last._id } }] };
    }
  }

  /** In order of `first`. */
  async *ofJob(job: string, { statuses, after = 0 }: OutcomeFilter, withTexts: boolean): AsyncIterable<ChunkOfRows> {
    const query = { job, last: { $gt: after }, statuses: statuses && { $in: statuses } };
    for await (const { first, outcomes, texts } of this.committed(query, 'first', withTexts))
      yield { first, rows: await this.#packer.unpack(outcomes, texts) };
  }

  async marks(only: string | undefined): Promise<Map<string, SourceMarks>> {
    const marks = new Map<string, SourceMarks>();
    const sources = only === undefined ? await this.#sources() : [only];
    const options = { sort: { step: -1 }, limit: 2, projection: { step: 1, commit: 1 } } as const;
    for (const source of sources) {
      const lastTwo = await this.#connection.retryWhileAway(() =>
        this.#chunks.find<Stepped>({ ...STEPPED, source }, options).toArray(),
      );
      if (lastTwo.length > 0) marks.set(source, sourceMarks(lastTwo.map(markOf)));
    }
    return marks;
  }

  ofStep(source: string, step: number): Promise<PlannedChunk | null> {
    return this.#connection.retryWhileAway(() =>
      this.#chunks.findOne<PlannedChunk>({ $and: [STEPPED, { source, step }] }, { projection: { texts: 0 } }),
    );
  }

  #sources(): Promise<string[]> {
    return this.#connection.retryWhileAway(() => this.#chunks.distinct('source', { ...STEPPED, source: { $gte: '' } }));
  }
}

function markOf({ _id, step, commit }: Stepped): Mark & { readonly isCommitted: boolean } {
  return { step, chunk: _id, isCommitted: Boolean(commit) };
}
