import type { Raw } from '../frame.ts';
import { quoted } from '../record-builder.ts';
import type { Marc8 } from './decode.ts';

// Most text in Latin-1 and its like is also valid MARC-8, with another meaning: "Gävle" would become "Gṽle".
// So a record is weighed as a whole, by what speaks for MARC-8 and what against.

/** Common in MARC-8, and next to impossible as Latin-1. */
const SIGNS = anyOf(
  /[\xe2\xe8][aeiouyAEIOU]/, // an acute or umlaut on a vowel
  /\xe5[aiou]|\xe3[aiu]|\xe6[aiu]|\xeaa|\xf0c|\xf2[dhstz]/, // ā, â, ă, å, ç, ḥ and their like
  /(?<![a-z])\xe1a/, // à
  /(?<![A-Za-z\xc0-\xff])[\xe1-\xfa][A-Z]/, // a diacritic on a word's capital
  /\xeb[A-Za-z][\xe0-\xfe]?\xec|\xfa[A-Za-z]\xfb/, // both halves of a double diacritic
  /[\xb9\xc2\xc3] ?\d/, // £, ℗ or © before a number
  /[a-z][\xa7\xae\xb0\xb1\xb2\xb5\xb8][a-z]/, // ʹ, ʼ, ʻ, ł, ø, æ or ı within a word
);

/** Valid MARC-8, but more likely something else. */
const ODDITIES = anyOf(
  /[\xc1-\xc6\xc8][a-z]|[A-Za-z][\xc4-\xc6][A-Za-z]/, // ℓ, ℗, ©, ♯, ¿, ¡ or € running into a word
  /[\xc2-\xc8][\x80-\xbf]/, // a UTF-8 sequence
  /\xa3 ?\d|(?<![A-Za-z])[\xa7\xa9]+ ?\d/, // £, § and © of Latin-1, before a number
  /\xe4[euvy]|\xe9[aghijkou]|\xf1o|\xe7[ao]|\bS\xe3o /, // ä, é, ñ, ç and ã of Latin-1, which would make ṽ, ǧ, ǫ and their like
  /[A-Za-z][\xe0\xe5-\xfa][\0-/]/, // a diacritic after the end of a word
);

const DIACRITICS_ON_LETTER = /[\xe0-\xfe]{1,4}[A-Za-z]/g;

/** Letters of Latin-1 that are also a diacritic of MARC-8, by the languages in 008/35-37 that are full of them. */
const LATIN_1_LETTERS: readonly (readonly [languages: RegExp, letters: RegExp])[] = [
  [/fre|spa|por|cat|ita|dut/, /[\xe9\xf1\xf3\xed][a-z]/],
  [/^(?!cze|chi)/, /[a-z](?:\xe9es?(?![a-z])|[\xe1-\xe4][\0-/])/], // Renée and está in any other
  [/ger|swe|fin|est/, /\xe4[a-z]/],
];
const LANGUAGE = /\x1e[\d |]{6}[ -~]{29}([a-z]{3})[ -~]{2}\x1e/;

/** What text that decodes as MARC-8 is taken for. */
export type Verdict =
  | { readonly kind: 'marc8' }
  | { readonly kind: 'other'; readonly doubt: string }
  | { readonly kind: 'either'; readonly doubt: string; readonly leansToLatin1: boolean };

/** Against its label, it takes more to convince. */
export function weigh(fields: Raw, marc8: Marc8, saysMarc8: boolean): Verdict {
  if (fields.includes('\x1b')) return { kind: 'marc8' };
  // A subfield's code is no part of its first word.
  const raw = fields.replace(/\x1f./g, ' ');
  const signs = raw.match(SIGNS)?.length ?? 0;
  // Unicode has one character for nearly every accented letter that a language uses.
  const unusual = [...raw.matchAll(DIACRITICS_ON_LETTER)].filter(([found]) => marc8.decode(found, '').length > 1);
  const oddities = [...raw.matchAll(ODDITIES), ...unusual];
  if (signs > oddities.length || !/[\x80-\xff]/.test(raw)) return { kind: 'marc8' };

  const word = wordAt(raw, oddities[0]?.index ?? raw.search(/[\x80-\xff]/));
  const doubt = `${quoted(word)} in Latin-1 is as likely as ${quoted(marc8.decode(`${word} `, '').trimEnd())} in MARC-8`;
  if (!saysMarc8 || (signs === 0 && oddities.length > 0)) return { kind: 'other', doubt };
  const language = LANGUAGE.exec(`\x1e${raw}\x1e`)?.[1] ?? '';
  const fitsLanguage = LATIN_1_LETTERS.some(([languages, letters]) => languages.test(language) && letters.test(raw));
  return { kind: 'either', doubt, leansToLatin1: signs === 0 && fitsLanguage };
}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'g');
}

function wordAt(raw: Raw, at: number): Raw {
  const before = raw.slice(Math.max(at - 20, 0), at).split(/[\0- ]/);
  const after = raw.slice(at, at + 20).split(/[\0- ]/);
  return `${before.at(-1)}${after[0]}`;
}
