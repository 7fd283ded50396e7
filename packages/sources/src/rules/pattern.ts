/*
 * Users' patterns are run by RE2, whose time is at most the length of the text times the size of the pattern. Both have
 * a limit here. Replacing looks for one match after another, so it has a limit on its time as well.
 */
import { RE2JS } from 're2js';
import { z } from 'zod';

/** A rule would take too long on this record, or make it too large. The record is rejected. */
export class Overrun extends Error {
  override readonly name = 'Overrun';
}

/** In RE2's instructions: about one for each character, with repeats like `{4}` written out. */
const MOST_SIZE = 1000;
const MOST_STEPS = 10_000_000;
const MOST_MICROSECONDS = 1_000_000;
const MATCHES_BETWEEN_LOOKS = 32;
export const MOST_GROWTH = 1_000_000;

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
      throw new Overrun(`a value of ${value.length.toLocaleString('en')} characters is too long for its pattern`);
    }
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
    let begun: NodeJS.CpuUsage | undefined;
    for (let matches = 1; matcher.find(); matches++) {
      // With it, `.*` would be replaced twice: once for the text, and once for the nothing after it.
      if (matches > 1 && matcher.end() === end) continue;
      result += text.slice(end, matcher.start());
      for (const [index, piece] of pieces.entries()) result += index % 2 ? (matcher.group(Number(piece)) ?? '') : piece;
      end = matcher.end();
      if (result.length > text.length + MOST_GROWTH) throw new Overrun('it makes the record too large');
      if (matches % MATCHES_BETWEEN_LOOKS > 0) continue;
      begun ??= process.cpuUsage();
      if (process.cpuUsage(begun).user > MOST_MICROSECONDS) throw new Overrun('its pattern takes too long on it');
    }
    result += text.slice(end);
    return result === text ? value : result;
  }
}
