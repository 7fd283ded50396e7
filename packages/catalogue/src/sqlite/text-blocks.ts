/*
 * A record's text is too short to compress well alone. So the texts that are written together are compressed in blocks
 * of a few, and a record's row says where in which block its text is. A block never changes. It is removed with the last
 * record that uses it, so a replaced text takes up room until its few neighbours have been replaced too.
 */
import { compressed, type Database, decompressed } from '@accession/disk';

export type TextPlace = [block: number, start: number, length: number];

/** Reading one record means decompressing its block. At 64 KB, a catalogue with scattered ids took a third longer to dump. */
const BLOCK = { bytes: 16 * 1024, records: 32 };
const MOST_CACHED_BYTES = 4 * 1024 * 1024;

/** The table `blocks`. A block has the number of its first record. No number is used twice, so blocks can be cached. */
export class TextBlocks {
  readonly #database: Database;
  readonly #cached = new Map<number, Buffer>();
  #cachedBytes = 0;

  constructor(database: Database) {
    this.#database = database;
  }

  /** Stores the texts of the records that are numbered from `first` on, and gives their places. */
  add(first: number, texts: readonly string[]): TextPlace[] {
    const places: TextPlace[] = [];
    const blocks: [number, Buffer][] = [];
    const encoded = texts.map((text) => Buffer.from(text));
    let [start, bytes] = [0, 0];
    for (const [index, { length }] of encoded.entries()) {
      places.push([first + start, bytes, length]);
      bytes += length;
      const next = encoded[index + 1];
      const hasRoom = bytes < BLOCK.bytes && index + 1 - start < BLOCK.records;
      // A large text gets a block of its own, or each read of its small neighbours would decompress it.
      if (next && hasRoom && next.length < BLOCK.bytes) continue;
      blocks.push([first + start, compressed(Buffer.concat(encoded.slice(start, index + 1)))]);
      [start, bytes] = [index + 1, 0];
    }
    this.#database.insertAll('INSERT INTO blocks', blocks);
    return places;
  }

  /** Needs the snapshot in which the place was read. */
  text(...[block, start, length]: TextPlace): string {
    return (this.#cached.get(block) ?? this.#read(block)).toString('utf8', start, start + length);
  }

  /** Removes those of the blocks that no record uses any more. */
  removeUnused(blocks: readonly number[]): void {
    const remove = `DELETE FROM blocks WHERE number IN (SELECT value FROM json_each(?)) AND NOT EXISTS (
      SELECT 1 FROM records
      WHERE records.number BETWEEN blocks.number AND blocks.number + ${BLOCK.records} AND block = blocks.number)`;
    if (blocks.length > 0) this.#database.run(remove, JSON.stringify(blocks));
  }

  #read(block: number): Buffer {
    const [stored] = this.#database.get<[Buffer]>('SELECT texts FROM blocks WHERE number = ?', block) ?? [];
    if (!stored) throw new Error(`the catalogue lacks the texts of block ${block}`);
    if (this.#cachedBytes > MOST_CACHED_BYTES) {
      this.#cached.clear();
      this.#cachedBytes = 0;
    }
    const bytes = decompressed(stored);
    this.#cached.set(block, bytes);
    this.#cachedBytes += bytes.buffer.byteLength;
    return bytes;
  }
}
