import { Damage } from '../../damage.ts';

const LARGEST = 256 * 1024 * 1024;
const SMALLEST = 4096;
const PIECE_BYTES = 256 * 1024;

export function damagedLzma(): Damage {
  return new Damage('the LZMA data is damaged');
}

/** The latest output, in a ring, which matches copy from. Only the part that is written takes up memory. */
export class Dictionary {
  position = 0;
  readonly #ring: Buffer;
  readonly #statedSize: number;
  #flushed = 0;
  #wrapped = false;

  constructor(size: number) {
    this.#statedSize = size;
    // A multiple of 16, since the position's low bits choose odds and must survive the wrap.
    this.#ring = Buffer.allocUnsafeSlow(16 * Math.ceil(Math.min(Math.max(size, SMALLEST), LARGEST) / 16));
  }

  /** How much may be written before the next `flush`. */
  get room(): number {
    return Math.min(this.#ring.length - this.position, PIECE_BYTES);
  }

  /** The byte that far behind the last one; 0 before the first. */
  back(distance: number): number {
    const index = this.position - distance - 1;
    if (index >= 0) return this.#ring[index] as number;
    return this.#wrapped ? (this.#ring[index + this.#ring.length] as number) : 0;
  }

  put(byte: number): void {
    this.#ring[this.position++] = byte;
  }

  putAll(bytes: Buffer): void {
    this.position += bytes.copy(this.#ring, this.position);
  }

  repeat(distance: number, length: number): void {
    const ring = this.#ring;
    if (distance >= (this.#wrapped ? ring.length : this.position)) {
      if (!this.#wrapped || distance >= this.#statedSize) throw damagedLzma();
      throw new Damage('it was packed with an LZMA dictionary over 256 MiB; pack it with a smaller one');
    }
    let to = this.position;
    let from = to > distance ? to - distance - 1 : to - distance - 1 + ring.length;
    for (const end = to + length; to < end; ) {
      ring[to++] = ring[from++] as number;
      if (from === ring.length) from = 0;
    }
    this.position = to;
  }

  /** A copy of what was written since the last time. */
  flush(): Buffer {
    const piece = Buffer.from(this.#ring.subarray(this.#flushed, this.position));
    if (this.position === this.#ring.length) {
      this.position = 0;
      this.#wrapped = true;
    }
    this.#flushed = this.position;
    return piece;
  }

  reset(): void {
    this.position = 0;
    this.#flushed = 0;
    this.#wrapped = false;
  }
}
