/*
 * Every syntax but N-Triples says a prefix, a subject or a language once and uses it in many triples, so a small entry
 * can stand for gigabytes. Two limits prevent that: on what a prefix may add to an IRI, which a parser meets before
 * there is a triple, and on how much longer the triples may be than their text.
 */
import { BrokenEntry } from './parsing.ts';
import { lengthOf, type Triple } from './triple.ts';

export const LONGEST_PREFIX = 1024;

/** A list of digits, the densest text that real files hold, grows about 100 times. */
const MOST_GROWTH = 200;
const FIRST_ALLOWANCE = 8 << 20;
const LARGEST_ALLOWANCE = 64 << 20;

export function prefixTooLong(what: string, line: number): BrokenEntry {
  return new BrokenEntry(`${what} on line ${line} is longer than ${LONGEST_PREFIX.toLocaleString('en')} characters`);
}

/** Text adds to an allowance, and its triples use that up. The allowance has a cap, or a long file could end in a burst. */
export class Growth {
  readonly #largest: number;
  #allowance = FIRST_ALLOWANCE;

  constructor(maxRecordBytes: number) {
    this.#largest = Math.max(LARGEST_ALLOWANCE, 4 * maxRecordBytes);
  }

  addText(length: number): void {
    this.#allowance = Math.min(this.#allowance + MOST_GROWTH * length, this.#largest);
  }

  /** Uses up this much of the allowance, or tells that there is too little. */
  spend(length: number): boolean {
    if (length > this.#allowance) return false;
    this.#allowance -= length;
    return true;
  }

  addTriple(triple: Triple, line: number): void {
    if (this.spend(lengthOf(triple))) return;
    throw new BrokenEntry(
      `near line ${line}, its triples grow to more than ${MOST_GROWTH} times the length of their text, ` +
        'or too many come at once: look for a very long IRI that is used many times',
    );
  }
}
