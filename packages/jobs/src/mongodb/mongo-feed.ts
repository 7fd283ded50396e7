import { changesIn, type Feed, type FeedChange, type FeedChunk, type FeedRange, isInRange } from '../feed.ts';
import { CHANGING, type CommittedChunk } from './chunk-document.ts';
import type { ChunkReader } from './chunk-reader.ts';
import type { RowPacker } from './packed-rows.ts';

/** The committed chunks that changed something, by position. `MongoLedger` says why none appears before an earlier one. */
export class MongoFeed implements Feed {
  readonly #reader: ChunkReader;
  readonly #packer: RowPacker;

  constructor(reader: ChunkReader, packer: RowPacker) {
    this.#reader = reader;
    this.#packer = packer;
  }

  async head(): Promise<number> {
    return (await this.#reader.lastPlace()).position;
  }

  async *read(range: FeedRange): AsyncIterable<FeedChange> {
    const query = { ...CHANGING, position: { $gt: range.after } };
    for await (const chunk of this.#reader.committed(query, 'position', range.withTexts ?? false)) {
      yield* (await this.#changesOf(chunk)).filter((change) => isInRange(change, range));
      if (chunk.position >= (range.until ?? Number.POSITIVE_INFINITY)) return;
    }
  }

  async *chunksAfter(position: number): AsyncIterable<FeedChunk> {
    const query = { ...CHANGING, position: { $gt: position } };
    for await (const chunk of this.#reader.committed(query, 'position', false)) yield feedChunkOf(chunk);
  }

  async *ofJob(job: string): AsyncIterable<FeedChange> {
    for await (const chunk of this.#reader.committed({ job, ...CHANGING }, 'first', true)) {
      yield* await this.#changesOf(chunk);
    }
  }

  async #changesOf(chunk: CommittedChunk): Promise<FeedChange[]> {
    return changesIn(feedChunkOf(chunk), await this.#packer.unpack(chunk.outcomes, chunk.texts));
  }
}

function feedChunkOf({ job, source, step, committedAt, position }: CommittedChunk): FeedChunk {
  return { job, source, inCatalogue: step !== undefined, committedAt: committedAt.toISOString(), position };
}
