import { createHash } from 'node:crypto';
import type { Syntax } from '@accession/records';
import { Binary, type Collection } from 'mongodb';
import type { LedgerRow, Outcome } from '../model/outcome.ts';
import type { Connection } from './connection.ts';

/** Where bytes went that are too many for their document. */
interface Pieces {
  readonly pieces: readonly string[];
}

export type PackedOutcomes = readonly Outcome[] | Pieces;

/** All the texts of a chunk's rows, end to end. */
export interface PackedTexts {
  /** Three for each row: `before`, `after` and `original`, with -1 for none. */
  readonly sizes: readonly number[];
  readonly syntaxes: readonly (Syntax | null)[];
  readonly bytes: Binary | Pieces;
}

// A document ends at 16 MiB, and a chunk's holds both outcomes and texts.
const MOST_BYTES = 4 * 1024 * 1024;

/** Fits a chunk's rows, however large, into one document and the collection `ledgerPieces`. */
export class RowPacker {
  readonly #connection: Connection;
  readonly #pieces: Collection<{ _id: string; bytes: Binary }>;

  constructor(connection: Connection) {
    this.#connection = connection;
    this.#pieces = connection.collection('ledgerPieces');
  }

  async packOutcomes(chunk: string, rows: readonly LedgerRow[]): Promise<PackedOutcomes> {
    const outcomes = rows.map(({ before, after, original, ...outcome }) => outcome);
    const json = JSON.stringify(outcomes);
    return Buffer.byteLength(json) <= MOST_BYTES ? outcomes : this.#write(chunk, Buffer.from(json));
  }

  async packTexts(chunk: string, rows: readonly LedgerRow[]): Promise<PackedTexts> {
    const texts = rows
      .flatMap(({ before, after, original }) => [before, after, original?.bytes])
      .map((text) => (typeof text === 'string' ? Buffer.from(text) : text));
    const bytes = Buffer.concat(texts.filter((text) => text !== undefined));
    return {
      sizes: texts.map((text) => text?.length ?? -1),
      syntaxes: rows.map(({ original }) => original?.syntax ?? null),
      bytes: bytes.length <= MOST_BYTES ? new Binary(bytes) : await this.#write(chunk, bytes),
    };
  }

  async unpack(packed: PackedOutcomes, texts?: PackedTexts): Promise<readonly LedgerRow[]> {
    const outcomes: readonly Outcome[] =
      'pieces' in packed ? JSON.parse((await this.#read(packed)).toString()) : packed;
    if (!texts) return outcomes;
    const bytes = 'pieces' in texts.bytes ? await this.#read(texts.bytes) : Buffer.from(texts.bytes.value());
    let end = 0;
    const slices = texts.sizes.map((size) => {
      if (size < 0) return undefined;
      end += size;
      return bytes.subarray(end - size, end);
    });
    return outcomes.map((outcome, index) => {
      const [before, after, original] = slices.slice(index * 3, index * 3 + 3);
      const syntax = texts.syntaxes[index];
      return {
        ...outcome,
        ...(before && { before: before.toString() }),
        ...(after && { after: after.toString() }),
        ...(original && syntax && { original: { syntax, bytes: original } }),
      };
    });
  }

  async dropPiecesExcept(chunk: string, outcomes: PackedOutcomes, texts: PackedTexts): Promise<void> {
    const kept = [outcomes, texts.bytes].flatMap((value) => ('pieces' in value ? value.pieces : []));
    const others = { _id: { $gt: `${chunk}:`, $lt: `${chunk};`, $nin: kept } };
    await this.#connection.patiently(() => this.#pieces.deleteMany(others));
  }

  // A piece is named by its chunk and its content, so writing a plan again takes no more room.
  async #write(chunk: string, bytes: Buffer): Promise<Pieces> {
    const pieces: string[] = [];
    for (let start = 0; start < bytes.length; start += MOST_BYTES) {
      const content = bytes.subarray(start, start + MOST_BYTES);
      const _id = `${chunk}:${createHash('sha256').update(content).digest('base64url')}`;
      const piece = { bytes: new Binary(content) };
      await this.#connection.patiently(() => this.#pieces.replaceOne({ _id }, piece, { upsert: true }));
      pieces.push(_id);
    }
    return { pieces };
  }

  async #read({ pieces }: Pieces): Promise<Buffer> {
    const parts: Uint8Array[] = [];
    for (const _id of pieces) {
      const piece = await this.#connection.patiently(() => this.#pieces.findOne({ _id }));
      if (!piece) throw new Error(`the ledger lacks the piece ${_id}`);
      parts.push(piece.bytes.value());
    }
    return Buffer.concat(parts);
  }
}
