/*
 * Users' patterns are run by RE2, whose time is at most the length of the text times the size of the pattern. Both have
 * a limit here. A record may have many values and matches, and a profile many patterns, so their time together has one too.
 */
import { RE2JS } from 're2js';
import { z } from 'zod';

/** A rule would take too long on this record, or make it too large. The record is rejected. */
export class LimitExceeded extends Error {
  override readonly name = 'LimitExceeded';
}

/** In RE2's instructions: about one for each character, with repeats like `{4}` written out. */
const MOST_SIZE = 1000;
const MOST_STEPS = 10_000_000;
const MOST_MICROSECONDS = 2_000_000;
const STEPS_BETWEEN_LOOKS = 1_000_000;
export const MOST_GROWTH = 1_000_000;

/**
 * What all patterns have spent on the current record. One variable is enough, since a record is edited with no await.
 */
let spent: { steps: number; since?: NodeJS.CpuUsage } = { steps: 0 };

export function beginRecord(): void {
  spent = { steps: 0 };
}

/** An ordinary record takes so few steps that the clock is never read. */
function spend(steps: number): void {
  spent.steps += steps;
  if (spent.steps < STEPS_BETWEEN_LOOKS) return;
  spent = { steps: 0, since: spent.since ?? process.cpuUsage() };
  if (process.cpuUsage(spent.since).user > MOST_MICROSECONDS)
    throw new LimitExceeded('matching patterns takes too long on it');
}

const EXPECTED = 'expected a regular expression';

export const PATTERN = z
  .string(EXPECTED)
  .min(1, EXPECTED)
  .max(MOST_SIZE, `${EXPECTED} of at most ${MOST_SIZE} characters`)
  .transform((text, context): Pattern => {
    try {
      return new Pattern(text);
    } catch (error) {
      context.addIssue(`${EXPECTED} with no look-ahead, look-behind or back-reference (${(error as Error).message})`);
      return z.NEVER;
    }
  });

export class Pattern {
  readonly #expression: RE2JS;
  readonly #size: number;

  constructor(text: string) {
    this.#expression = RE2JS.compile(text.normalize('NFC'));
    this.#size = this.#expression.programSize();
    if (this.#size > MOST_SIZE) throw new Error('it repeats too much');
  }

  /** Like all comparisons of rules, it takes a letter with its accent for one character, however the record has it. */
  isIn(value: string): boolean {
    if (value.length * this.#size > MOST_STEPS) {
      throw new LimitExceeded(`a value of ${value.length.toLocaleString('en')} characters is too long for its pattern`);
    }
    spend(value.length * this.#size);
    return this.#expression.test(value.normalize('NFC'));
  }

  /** In the template, `$1`, `${1}` and `\1` stand for the pattern's first group. One that names no group is text. */
  replacer(template: string): (value: string) => string {
    const groups = Math.min(this.#expression.groupCount(), 9);
    const group = `[1-${groups}]`;
    const pieces = groups === 0 ? [template] : template.split(new RegExp(`([$\\\\]${group}|\\$\\{${group}\\})`));
    const numbered = pieces.map((piece, index) => (index % 2 ? piece.replace(/\D/g, '') : piece));
    return (value) => (this.isIn(value) ? this.#replace(value, numbered) : value);
  }

  /** Every second piece is the number of a group. */
  #replace(value: string, pieces: readonly string[]): string {
    const text = value.normalize('NFC');
    const matcher = this.#expression.matcher(text);
    let [result, end] = ['', 0];
    for (let matches = 1; matcher.find(); matches++) {
      // An empty match after another is passed over, or `.*` would be replaced twice: for the text, and for the nothing
      // after it.
      if (matches > 1 && matcher.end() === end) continue;
      result += text.slice(end, matcher.start());
      for (const [index, piece] of pieces.entries()) result += index % 2 ? (matcher.group(Number(piece)) ?? '') : piece;
      end = matcher.end();
      if (result.length > text.length + MOST_GROWTH) throw new LimitExceeded('it makes the record too large');
      spend((text.length - end) * this.#size);
    }
    result += text.slice(end);
    return result === text ? value : result;
  }
}
