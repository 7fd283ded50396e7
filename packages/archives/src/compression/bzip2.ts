// The package's own stream knows no back-pressure, so we call its block decoder.
// @ts-expect-error It has no types.
import untyped from 'unbzip2-stream/lib/bzip2.js';
import { ByteReader } from '../byte-reader.ts';
import { cutShort, Damage } from '../damage.ts';
import type { Bytes } from '../entry.ts';

/** Gives that many bits, or with `null` skips to the next byte. */
type ReadBits = (count: number | null) => number;

const bzip2: {
  /** Gives the size of the stream's blocks, in 100,000 bytes. */
  header(bits: ReadBits): number;
  /** Checks the block's CRC and gives the stream's so far; at the stream's end, checks that and gives `null`. */
  decompress(bits: ReadBits, put: (byte: number) => void, work: Int32Array, size: number, crc: number): number | null;
} = untyped;

/** A block has at most 900,000 symbols of at most 20 bits. */
const LONGEST_BLOCK = 2_400_000;
const PIECE_BYTES = 256 * 1024;

/** Reads every stream, as parallel compressors write many. */
export async function* bunzip2(packed: Bytes): AsyncGenerator<Buffer> {
  const reader = new ByteReader(packed);
  const input = new Bits();
  let work = new Int32Array(0);
  let crc: number | null = null;
  for (;;) {
    if (input.bytesLeft < LONGEST_BLOCK) input.append(await reader.read(LONGEST_BLOCK));
    if (crc === null && input.isPadding()) {
      if (input.bytesLeft === 0) return;
      input.discard();
      continue;
    }
    const output = new Pieces();
    try {
      if (crc === null) {
        const size = 100_000 * bzip2.header(input.read);
        if (work.length !== size) work = new Int32Array(size);
      }
      crc = bzip2.decompress(input.read, output.put, work, work.length, crc ?? 0);
    } catch (error) {
      throw error instanceof Damage ? error : new Damage('the bzip2 data is damaged', { cause: error });
    }
    yield* output.all();
  }
}

class Bits {
  #bytes = Buffer.alloc(0);
  #position = 0;
  #held = 0;
  #heldCount = 0;

  get bytesLeft(): number {
    return this.#bytes.length - this.#position;
  }

  append(bytes: Buffer): void {
    if (bytes.length === 0) return;
    this.#bytes = Buffer.concat([this.#bytes.subarray(this.#position), bytes]);
    this.#position = 0;
  }

  isPadding(): boolean {
    return this.#bytes.subarray(this.#position).every((byte) => byte === 0);
  }

  discard(): void {
    this.#position = this.#bytes.length;
  }

  readonly read: ReadBits = (wanted) => {
    const count = wanted ?? this.#heldCount;
    if (count > 24) return (this.read(count - 16) << 16) | this.read(16);
    for (; this.#heldCount < count; this.#heldCount += 8) {
      if (this.#position === this.#bytes.length) throw cutShort('bzip2 data');
      this.#held = (this.#held << 8) | (this.#bytes[this.#position++] as number);
    }
    this.#heldCount -= count;
    return (this.#held >> this.#heldCount) & ((1 << count) - 1);
  };
}

class Pieces {
  readonly #full: Buffer[] = [];
  #piece = Buffer.allocUnsafe(PIECE_BYTES);
  #length = 0;

  readonly put = (byte: number): void => {
    this.#piece[this.#length++] = byte;
    if (this.#length < PIECE_BYTES) return;
    this.#full.push(this.#piece);
    this.#piece = Buffer.allocUnsafe(PIECE_BYTES);
    this.#length = 0;
  };

  all(): Buffer[] {
    return [...this.#full, this.#piece.subarray(0, this.#length)];
  }
}
