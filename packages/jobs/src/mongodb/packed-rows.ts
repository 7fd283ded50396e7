import { createHash } from 'node:crypto';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Syntax } from '@accession/records';
import { Binary, type Collection } from 'mongodb';
import { type LedgerRow, type Outcome, withoutTexts } from '../model/outcome.ts';
import { decodeUnedited, encodeUnedited } from '../unedited.ts';
import type { Connection } from './connection.ts';

/** Bytes, or the ids of their pieces where they are too many for their document. */
export type Packed = Binary | { readonly pieces: readonly string[] };

/** What stands in the first line of a chunk's texts, which follow it end to end. */
interface TextLayout {
  /** Each row's `before`, `after` and `original`, and then each row's `unedited` and `uneditedBefore`, with -1 for none. */
  readonly sizes: readonly number[];
  readonly syntaxes: readonly (Syntax | null)[];
}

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
    return this.pack(chunk, JSON.stringify(rows.map(withoutTexts)));
  }

  packTexts(chunk: string, rows: readonly LedgerRow[]): Promise<Packed> {
    const texts = [
      ...rows.flatMap(({ before, after, original }) => [before, after, original?.bytes]),
      ...rows.flatMap(({ unedited, uneditedBefore }) => [
        unedited && encodeUnedited(unedited),
        uneditedBefore && encodeUnedited(uneditedBefore),
      ]),
    ].map((text) => (typeof text === 'string' ? Buffer.from(text) : text));
    const layout: TextLayout = {
      sizes: texts.map((text) => text?.length ?? -1),
      syntaxes: rows.map(({ original }) => original?.syntax ?? null),
    };
    const line = Buffer.from(`${JSON.stringify(layout)}\n`);
    return this.pack(chunk, Buffer.concat([line, ...texts.filter((text) => text !== undefined)]));
  }

  async unpack(packedOutcomes: Packed, packedTexts?: Packed): Promise<readonly LedgerRow[]> {
    const outcomes: readonly Outcome[] = JSON.parse((await this.read(packedOutcomes)).toString());
    if (!packedTexts) return outcomes;
    const bytes = await this.read(packedTexts);
    let end = bytes.indexOf('\n') + 1;
    const texts: TextLayout = JSON.parse(bytes.toString('utf8', 0, end));
    const slices = texts.sizes.map((size) => {
      if (size < 0) return undefined;
      end += size;
      return bytes.subarray(end - size, end);
    });
    return outcomes.map((outcome, index) => {
      const [before, after, original] = slices.slice(index * 3, index * 3 + 3);
      const [unedited, uneditedBefore] = [0, 1].map((which) => slices[outcomes.length * 3 + index * 2 + which]);
      const syntax = texts.syntaxes[index];
      return {
        ...outcome,
        ...(before && { before: before.toString() }),
        ...(after && { after: after.toString() }),
        ...(original && syntax && { original: { syntax, bytes: original } }),
        ...(unedited && { unedited: decodeUnedited(unedited) }),
        ...(uneditedBefore && { uneditedBefore: decodeUnedited(uneditedBefore) }),
      };
    });
  }

  async dropPiecesExcept(chunk: string, outcomes: Packed, texts: Packed): Promise<void> {
    const inUse = [outcomes, texts].flatMap((value) => ('pieces' in value ? value.pieces : []));
    const others = { _id: { $gt: `${chunk}:`, $lt: `${chunk};`, $nin: inUse } };
    await this.#connection.retryWhileAway(() => this.#pieces.deleteMany(others));
  }

  // A piece is named by its chunk and its content, so writing a plan again takes no more room.
  async pack(chunk: string, content: string | Buffer): Promise<Packed> {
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
