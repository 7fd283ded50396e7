import { createHash } from 'node:crypto';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { Binary, type Collection } from 'mongodb';
import { decodeRows, encodeOutcomes, encodeTexts } from '../chunk-rows.ts';
import type { LedgerRow } from '../model/outcome.ts';
import type { Connection } from './connection.ts';

/** Bytes, or the ids of their pieces where they are too many for their document. */
export type Packed = Binary | { readonly pieces: readonly string[] };

// A document ends at 16 MiB, and a chunk's holds both outcomes and texts.
const MOST_BYTES = 4 * 1024 * 1024;

/**
 * Fits a chunk's rows, however large, into one document and the collection `ledgerPieces`. They go as deflated bytes, since
 * the server spends time on each field of a document at every write.
 */
export class RowPacker {
  readonly #connection: Connection;
  readonly #pieces: Collection<{ _id: string; bytes: Binary }>;

  constructor(connection: Connection) {
    this.#connection = connection;
    this.#pieces = connection.collection('ledgerPieces');
  }

  packOutcomes(chunk: string, rows: readonly LedgerRow[]): Promise<Packed> {
    return this.pack(chunk, encodeOutcomes(rows));
  }

  packTexts(chunk: string, rows: readonly LedgerRow[]): Promise<Packed> {
    return this.pack(chunk, encodeTexts(rows));
  }

  async unpack(outcomes: Packed, texts?: Packed): Promise<readonly LedgerRow[]> {
    return decodeRows(await this.read(outcomes), texts && (await this.read(texts)));
  }

  async dropPiecesExcept(chunk: string, outcomes: Packed, texts: Packed): Promise<void> {
    const inUse = [outcomes, texts].flatMap((value) => ('pieces' in value ? value.pieces : []));
    const others = { _id: { $gt: `${chunk}:`, $lt: `${chunk};`, $nin: inUse } };
    await this.#connection.retryWhileAway(() => this.#pieces.deleteMany(others));
  }

  // A piece is named by its chunk and its content, so writing a plan again takes no more room.
  async pack(chunk: string, content: Buffer): Promise<Packed> {
    const bytes = deflateRawSync(content, { level: 1 });
    if (bytes.length <= MOST_BYTES) return new Binary(bytes);
    const pieces: string[] = [];
    for (let start = 0; start < bytes.length; start += MOST_BYTES) {
      const part = bytes.subarray(start, start + MOST_BYTES);
      const _id = `${chunk}:${createHash('sha256').update(part).digest('base64url')}`;
      const piece = { bytes: new Binary(part) };
      await this.#connection.retryWhileAway(() => this.#pieces.replaceOne({ _id }, piece, { upsert: true }));
      pieces.push(_id);
    }
    return { pieces };
  }

  async read(packed: Packed): Promise<Buffer> {
    if (packed instanceof Binary) return inflateRawSync(packed.value());
    const parts: Uint8Array[] = [];
    for (const _id of packed.pieces) {
      const piece = await this.#connection.retryWhileAway(() => this.#pieces.findOne({ _id }));
      if (!piece) throw new Error(`the ledger lacks the piece ${_id}`);
      parts.push(piece.bytes.value());
    }
    return inflateRawSync(Buffer.concat(parts));
  }
}
