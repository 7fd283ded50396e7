/*
 * LZMA data is a series of symbols. A literal is one byte. A match says "copy this many bytes from that far back". A
 * repeated match uses one of the last four distances again. Each bit of a symbol comes from the range decoder, which needs
 * the odds that the bit is 0. There is a table of odds for each kind of bit, and what came before chooses the place in it.
 * The format fixes the sizes of the tables and the numbers of the states.
 *
 * This decoder is ours because those on npm need all their input in memory, or compile on install, or read only xz.
 */
import { type Dictionary, damagedLzma } from './dictionary.ts';
import { evenOdds, type RangeDecoder } from './range-decoder.ts';

// The state remembers the kinds of the last few symbols. Below this, the very last was a literal.
const AFTER_MATCH = 7;
const STATES = 12;
const POSITIONS = 16;
const LITERAL_ODDS = 0x300;

/** Decodes LZMA's literals and matches into a dictionary. */
export class SymbolDecoder {
  readonly #dictionary: Dictionary;
  readonly #contextBits: number;
  readonly #literalPositionMask: number;
  readonly #positionMask: number;

  readonly #literals: Uint16Array;
  readonly #isMatch = evenOdds(STATES * POSITIONS);
  readonly #isRepeat = evenOdds(STATES);
  readonly #isOlder = evenOdds(STATES * 3);
  readonly #isLong = evenOdds(STATES * POSITIONS);
  readonly #matchLengths = new LengthOdds();
  readonly #repeatLengths = new LengthOdds();
  readonly #slots = evenOdds(4 * 64);
  readonly #nearDistances = evenOdds(128);
  readonly #alignment = evenOdds(16);

  /** The last four, latest first. */
  readonly #distances = new Uint32Array(4);
  #state = 0;
  /** What is left to copy of a match that did not fit. */
  #pending = 0;

  /** The properties byte packs the format's lc, lp and pb. */
  constructor(properties: number, dictionary: Dictionary) {
    if (!(properties < 9 * 5 * 5)) throw damagedLzma();
    const literalPositionBits = Math.floor(properties / 9) % 5;
    this.#dictionary = dictionary;
    this.#contextBits = properties % 9;
    this.#literalPositionMask = (1 << literalPositionBits) - 1;
    this.#positionMask = (1 << Math.floor(properties / 45)) - 1;
    this.#literals = evenOdds(LITERAL_ODDS << (this.#contextBits + literalPositionBits));
  }

  /** Gives up to `most` bytes. It begins no symbol once the input is read past `inputLimit`. */
  decode(bits: RangeDecoder, most: number, inputLimit: number): Buffer {
    const dictionary = this.#dictionary;
    const end = dictionary.position + Math.min(most, dictionary.room);
    while (dictionary.position < end) {
      if (this.#pending > 0) {
        const length = Math.min(this.#pending, end - dictionary.position);
        dictionary.repeat(this.#distances[0] as number, length);
        this.#pending -= length;
      } else if (bits.position > inputLimit) {
        break;
      } else {
        const position = dictionary.position & this.#positionMask;
        if (bits.bit(this.#isMatch, this.#state * POSITIONS + position) === 0) this.#literal(bits);
        else if (bits.bit(this.#isRepeat, this.#state) === 0) this.#pending = this.#match(bits, position);
        else this.#pending = this.#repeatedMatch(bits, position);
      }
    }
    return dictionary.flush();
  }

  #literal(bits: RangeDecoder): void {
    const dictionary = this.#dictionary;
    const state = this.#state;
    const position = dictionary.position & this.#literalPositionMask;
    const start = LITERAL_ODDS * ((position << this.#contextBits) + (dictionary.back(0) >> (8 - this.#contextBits)));
    let node = 1;
    if (state >= AFTER_MATCH) {
      // The byte that would have continued the match chooses the odds, for as long as the two agree.
      for (let expected = dictionary.back(this.#distances[0] as number); node < 0x100; expected <<= 1) {
        const expectedBit = (expected >> 7) & 1;
        const bit = bits.bit(this.#literals, start + ((1 + expectedBit) << 8) + node);
        node = (node << 1) | bit;
        if (bit !== expectedBit) break;
      }
    }
    while (node < 0x100) node = (node << 1) | bits.bit(this.#literals, start + node);
    dictionary.put(node);
    this.#state = state < 4 ? 0 : state - (state < 10 ? 3 : 6);
  }

  /** Gives the length, and puts the distance first among the last four. So does `#repeatedMatch`. */
  #match(bits: RangeDecoder, position: number): number {
    const length = this.#matchLengths.decode(bits, position);
    this.#promote(3, this.#distance(bits, length));
    this.#state = this.#state < AFTER_MATCH ? 7 : 10;
    return length;
  }

  #repeatedMatch(bits: RangeDecoder, position: number): number {
    const state = this.#state;
    let age = 0;
    while (age < 3 && bits.bit(this.#isOlder, state * 3 + age) === 1) age++;
    if (age === 0 && bits.bit(this.#isLong, state * POSITIONS + position) === 0) {
      this.#state = state < AFTER_MATCH ? 9 : 11;
      return 1;
    }
    this.#promote(age, this.#distances[age] as number);
    this.#state = state < AFTER_MATCH ? 8 : 11;
    return this.#repeatLengths.decode(bits, position);
  }

  #promote(age: number, distance: number): void {
    for (let index = age; index > 0; index--) this.#distances[index] = this.#distances[index - 1] as number;
    this.#distances[0] = distance;
  }

  /** The slot gives a distance's two highest bits, and how many follow. */
  #distance(bits: RangeDecoder, length: number): number {
    const slot = bits.tree(this.#slots, Math.min(length - 2, 3) * 64, 6);
    if (slot < 4) return slot;
    const lowBits = (slot >> 1) - 1;
    const high = (2 | (slot & 1)) << lowBits;
    if (slot < 14) return high | bits.reverseTree(this.#nearDistances, high - slot, lowBits);
    return high | (bits.direct(lowBits - 4) << 4) | bits.reverseTree(this.#alignment, 0, 4);
  }
}

class LengthOdds {
  readonly #isLonger = evenOdds(2);
  readonly #short = evenOdds(POSITIONS * 8);
  readonly #middle = evenOdds(POSITIONS * 8);
  readonly #long = evenOdds(256);

  decode(bits: RangeDecoder, position: number): number {
    if (bits.bit(this.#isLonger, 0) === 0) return 2 + bits.tree(this.#short, position * 8, 3);
    if (bits.bit(this.#isLonger, 1) === 0) return 10 + bits.tree(this.#middle, position * 8, 3);
    return 18 + bits.tree(this.#long, 0, 8);
  }
}
