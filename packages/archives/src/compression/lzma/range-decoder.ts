const ONE = 1 << 11;
const ADAPTATION = 5;

/** Odds that a bit is 0, in 2048ths. They start even, and learn from each bit decoded with them. */
export function evenOdds(count: number): Uint16Array {
  return new Uint16Array(count).fill(ONE / 2);
}

/** LZMA's arithmetic decoder. Range and code are unsigned, but are kept as signed 32 bits, which V8 does not box. */
export class RangeDecoder {
  input: Buffer;
  /** Runs past the end of the input if that is too short; the caller checks. */
  position = 5;
  #range = -1;
  #code: number;

  /** The input has at least five bytes. */
  constructor(input: Buffer) {
    this.input = input;
    this.#code = input.readInt32BE(1);
  }

  bit(odds: Uint16Array, index: number): number {
    const chance = odds[index] as number;
    const bound = Math.imul(this.#range >>> 11, chance);
    let bit = 0;
    if (this.#code >>> 0 < bound >>> 0) {
      this.#range = bound;
      odds[index] = chance + ((ONE - chance) >> ADAPTATION);
    } else {
      this.#range = (this.#range - bound) | 0;
      this.#code = (this.#code - bound) | 0;
      odds[index] = chance - (chance >> ADAPTATION);
      bit = 1;
    }
    if (this.#range >>> 24 === 0) this.#takeByte();
    return bit;
  }

  /** A number of that many bits, highest first. The bits so far choose the odds of the next. */
  tree(odds: Uint16Array, start: number, bits: number): number {
    let node = 1;
    for (let left = bits; left > 0; left--) node = (node << 1) | this.bit(odds, start + node);
    return node - (1 << bits);
  }

  /** The same, lowest first. */
  reverseTree(odds: Uint16Array, start: number, bits: number): number {
    let value = 0;
    for (let node = 1, place = 0; place < bits; place++) {
      const bit = this.bit(odds, start + node);
      node = (node << 1) | bit;
      value |= bit << place;
    }
    return value;
  }

  /** A number whose bits have even odds. */
  direct(bits: number): number {
    let value = 0;
    for (let left = bits; left > 0; left--) {
      this.#range >>>= 1;
      const bit = this.#code >>> 0 < this.#range ? 0 : 1;
      this.#code = (this.#code - (this.#range & -bit)) | 0;
      value = (value << 1) | bit;
      if (this.#range >>> 24 === 0) this.#takeByte();
    }
    return value;
  }

  #takeByte(): void {
    this.#range <<= 8;
    this.#code = (this.#code << 8) | (this.input[this.position++] ?? 0);
  }
}
