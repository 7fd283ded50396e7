import type { LibraryEncoding } from '../encodings.ts';
import type { Raw } from '../frame.ts';
import { BadRecord, quoted } from '../record-builder.ts';

/** For each character set, by the last byte of its escape sequence: runs of characters, by their first code in hex. */
type Tables = Readonly<Record<string, Readonly<Record<string, string>>>>;
type CharacterSet = ReadonlyMap<number, string>;

const [BASIC_LATIN, ANSEL, EACC, ISO_5426] = ['B', 'E', '1', 'P'];
/** A designation to G0 or G1, or one of the short escapes for Greek symbols, subscripts, superscripts and ASCII. */
const ESCAPE = /\x1b(?:(?:\$?([(,)-])|\$)!?([1-4BENQS])|[(,]?([gbps]))/y;
const REFERENCE = /&#x([\dA-Fa-f]{4,6});/y;
const PLAIN = /^[ -%'-~]*$/;
/** MARC-8 keeps the Arabic superscript alef after its letter already. */
const MARK = /^(?!\u0670)\p{M}/u;
/** Non-sorting begin and end, joiner and non-joiner: the same whichever set is G1. */
const CONTROLS = new Map([
  [0x88, '\x98'],
  [0x89, '\x9c'],
  [0x8d, '\u200d'],
  [0x8e, '\u200c'],
]);
/** The right halves of the ligature and the double tilde. Unicode has one mark for both halves. */
const RIGHT_HALVES: Readonly<Record<string, number[]>> = { [ANSEL]: [0x6c, 0x7b], [ISO_5426]: [0x5e, 0x5f] };

let loaded: Promise<Marc8> | undefined;

export function loadMarc8(): Promise<Marc8> {
  loaded ??= import('./tables.ts').then(({ tables }) => new Marc8(tables));
  return loaded;
}

/** ISO 5426 works like MARC-8, with another set in the upper half. */
export class Marc8 {
  readonly #sets = new Map<string, CharacterSet>();

  constructor(tables: Tables) {
    for (const [name, runs] of Object.entries(tables)) {
      const set = new Map(RIGHT_HALVES[name]?.map((code) => [code, '']));
      for (const [first, run] of Object.entries(runs)) {
        for (const [index, character] of [...run].entries()) set.set(Number.parseInt(first, 16) + index, character);
      }
      this.#sets.set(name, set);
    }
  }

  /** One subfield or control field, as NFC. */
  decode(raw: Raw, where: string, onRepair?: (what: string) => void, encoding: LibraryEncoding = 'marc-8'): string {
    if (PLAIN.test(raw)) return raw;
    let [g0, g1] = [BASIC_LATIN, encoding === 'marc-8' ? ANSEL : ISO_5426];
    const earlier: string[] = [];
    let text = '';
    /** MARC-8 puts these before their letter, and Unicode after it. */
    let marks = '';
    let at = 0;
    const fail = (what: string): BadRecord => new BadRecord(`${where} has ${what} after ${quoted(text.slice(-20))}`);

    while (at < raw.length) {
      const byte = raw.charCodeAt(at);
      if (byte === 0x1b) {
        const [sequence, target = '(', name, short] = matchAt(ESCAPE, raw, at) ?? [];
        if (sequence === undefined) throw fail(`the unknown escape sequence ${hex(raw.slice(at, at + 3))}`);
        if (')-'.includes(target)) g1 = name ?? g1;
        else g0 = name ?? (short === undefined || short === 's' ? BASIC_LATIN : short);
        at += sequence.length;
        continue;
      }
      const reference = byte === 0x26 && g0 === BASIC_LATIN && encoding === 'marc-8' ? referenceAt(raw, at) : undefined;
      const set = byte < 0x80 ? g0 : g1;
      const length = reference?.length ?? (set === EACC && (byte & 0x7f) > 0x20 ? 3 : 1);
      const character = reference?.character ?? this.#character(set, raw.slice(at, at + length));
      if (character === undefined && onRepair && g0 === EACC && set === ANSEL) {
        // Among three-byte codes it cannot be a letter of another encoding, and the codes around it stay whole.
        onRepair(`the byte ${hex(raw.charAt(at))}, which stands for no character, was dropped from ${where}`);
      } else if (character === undefined) throw fail(`the undefined code ${hex(raw.slice(at, at + length))}`);
      else if (!reference && (character === '' || MARK.test(character))) marks += character;
      else {
        text += character + marks;
        marks = '';
      }
      at += length;
      // A string that is built a character at a time takes 32 bytes for each, until something reads it.
      if (text.length > 10_000) {
        earlier.push(text.normalize('NFC'));
        text = '';
      }
    }
    if (marks !== '') throw fail('a diacritic with no letter');
    return (earlier.join('') + text).normalize('NFC');
  }

  #character(set: string, bytes: Raw): string | undefined {
    const first = bytes.charCodeAt(0);
    if (first <= 0x20) return bytes;
    if (first >= 0x80 && first <= 0xa0) return CONTROLS.get(first);
    let code = 0;
    for (let at = 0; at < bytes.length; at += 1) code = code * 256 + (bytes.charCodeAt(at) & 0x7f);
    return this.#sets.get(set)?.get(code);
  }
}

/** MARC-8 holds the characters that it lacks as `&#xXXXX;`. */
function referenceAt(raw: Raw, at: number): { character: string; length: number } | undefined {
  const [reference, digits = ''] = matchAt(REFERENCE, raw, at) ?? [];
  const code = Number.parseInt(digits, 16);
  if (reference === undefined || code < 0x20 || code > 0x10ffff) return undefined;
  return { character: String.fromCodePoint(code), length: reference.length };
}

function matchAt(pattern: RegExp, raw: Raw, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(raw);
}

function hex(bytes: Raw): string {
  return [...bytes].map((byte) => byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')).join(' ');
}
