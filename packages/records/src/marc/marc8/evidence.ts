import type { LibraryEncoding } from '../encodings.ts';
import type { Raw } from '../frame.ts';
import { BadRecord } from '../record-builder.ts';
import type { Marc8 } from './decode.ts';

// Most text in Latin-1 and its like is also valid MARC-8 or ISO 5426, with another meaning: "Gävle" would become
// "Gṽle". A sign is a run of bytes that is common in the library encoding, and next to impossible in the others.
// An oddity is valid in the library encoding, but more likely something else.

const SIGNS: Readonly<Record<LibraryEncoding, RegExp>> = {
  'marc-8': anyOf(
    /\xeb[\xe0-\xfe]?[A-Za-z][\xe0-\xfe]?\xec|\xfa[A-Za-z]\xfb|\x88[^\x88]{1,20}\x89/, // marks that come in pairs
    /\xe2[aeiouyAEIOU]|\xe8[eAEIOU]|(?<![aeiou])\xe8[aiouy]|\xe1(?:a(?![a-z])|e(?!z)|o)/, // an acute, umlaut or grave on a vowel
    /\xe5[aiou]|\xe3[aiu]|\xe3[eo](?=[a-rt-z])|(?<![aeiou])\xe6[aiou]|\xeaa|\xe4(?:ao|oe)/, // ā, â, ă, å, ão and their like
    /\xf0c|(?<=[aou])\xe4n|(?<=[ei])\xe4no|\xf2[h\xe3\xe6]|(?<=a)\xf2[mnrs]/, // ç, ñ, ḥ, ệ and ṃ
    /\xe2c(?![a-z])|(?<=[aeiouy])\xe2[nsz]|\xe7z|(?<=[b-df-hj-np-tw-z])\xf1[ae]|(?<=[aiou])\xe9z|\xe9[cs]k/, // ć, ń, ż, ę, ž and č
    /(?<![A-Za-z\xc0-\xff])[\xe1-\xfa](?:[A-Z]|&#x)/, // a diacritic on a word's capital, or on a reference
    /[\xb9\xc2\xc3] ?\d|\d\xc0|\xc5[A-Z](?=[a-z])|(?<=[a-z]{2})\xaa/, // £, ℗, ©, °, ¿ or ® where they belong
    /(?<=[a-z])[\xa7\xae\xb0\xb1\xb2\xb5\xb8](?=[a-z])/, // ʹ, ʼ, ʻ, ł, ø, æ or ı within a word
  ),
  iso5426: anyOf(
    /(?<=[a-z])[\xc1-\xd8][a-z]|[\xc1-\xd8][A-Z](?=[a-z])/, // in Latin-1, a capital within a word or before one
    /[\xc1-\xc3\xc8][aeiou]|\xd0c/, // an accent on a vowel, and ç
    /(?<=[aeiou])\xfb(?![lrt])|\xfau/, // ß and œu
  ),
};

/** ℓ, ℗, © or € within a word: in ISO 5426 and UTF-8 these bytes belong to accented letters. */
const NEVER_MARC_8 = /[A-Za-z][\xc1-\xc3\xc8][a-z]|[\xc2\xc3][\x80-\xa0\xa7-\xab]/;

const ODDITIES: Readonly<Record<LibraryEncoding, RegExp>> = {
  'marc-8': anyOf(
    NEVER_MARC_8,
    /[\xc1-\xc6\xc8][a-z]|[A-Za-z][\xc4-\xc6][A-Za-z]/, // ℓ, ℗, ©, ♯, ¿, ¡ or € running into a word
    /\xa3 ?\d|(?<![A-Za-z])[\xa7\xa9]+ ?\d/, // £, § and © of Latin-1, before a number
    /\xe4[euvy]|\xe9[aghijkou]|\xf1o|\xe7[ao]/, // ä, é, ñ and ç of Latin-1, which would make ṽ, ǧ, ǫ and their like
    /[A-Za-z][\xe0-\xfa](?![A-Za-z\x80-\xff])/, // a diacritic after the end of a word
    /[\x80-\xff]{5}/, // a word in another script
  ),
  iso5426: anyOf(
    /[a-z][\xe1-\xec]|[\xe1-\xec] /, // Æ, Ł, Ø and other capitals within a word
    /\xf3n|[^aeiouyfgr\x80-\xff]\xf3|\xf6|[A-Za-z]\xfc|[aeiou]\xf1[aeiou]/, // ð, ĳ, þ and æ where Latin-1 has ó, ö, ü and ñ
    /[\xc2-\xc5][\x80-\xbf]|[\x80-\xff]{5}/, // UTF-8, or a word in another script
  ),
};

const ACCENTED_LETTER: Readonly<Record<LibraryEncoding, RegExp>> = {
  'marc-8': /[\xe0-\xfe]{1,4}[A-Za-z]/g,
  iso5426: /[\xc0-\xdb]{1,4}[A-Za-z]/g,
};
/** Romanisation has letters that Unicode has no single character for: l̲, r̥, m̐, t̤ and their like. */
const ROMANISED = /(?<=(?:^|[ aeiou]))\xf6[dhlnrstz]|\xf6[kg](?=\xf6h)|\xf4\xe5?[lr]|\xe5\xf4[lr]|\xef[mn]|\xf7[st]/g;

/** Where Croatian, Slovene and Czech have č or ć before a vowel. */
const C_WITH_ACCENT =
  /\xe6(?=[aiou])|\xe8(?=e)|(?<![A-Za-z])\xe8(?=[aiou][a-z\x80-\xff])|(?<=[AEIOU]|[A-Za-z]r|[aeiouAEIOU][bjklmnpsv]|[lnp]j)\xe8(?=[aiou])/g;

/** Above zero where a record's bytes speak for the encoding, and below zero where they speak against it. */
export function evidenceFor(record: Raw, encoding: LibraryEncoding, marc8: Marc8): number {
  if (encoding === 'marc-8' && record.includes('\x1b')) return 1;
  const raw = wordsOf(record);
  const decode = (text: Raw): string => marc8.decode(text, '', undefined, encoding);
  const signs = raw.match(SIGNS[encoding])?.length ?? 0;
  const rest = raw.replace(SIGNS[encoding], 'a');
  try {
    for (const text of record.split(/\x1e|\x1f./)) decode(text);
    // Unicode has one character for nearly every accented letter that a language uses.
    const letters = rest.replace(ROMANISED, 'n').match(ACCENTED_LETTER[encoding]) ?? [];
    const unusual = letters.filter((letter) => decode(letter).length > 1);
    return signs - unusual.length - (rest.match(ODDITIES[encoding])?.length ?? 0);
  } catch (error) {
    if (!(error instanceof BadRecord)) throw error;
    // One damaged byte does not make a record of another encoding.
    return signs > 0 && !/[\x80-\xff]{3}/.test(rest) ? 0 : -1;
  }
}

/** Whether all that speaks for MARC-8 in a record could be the č and ć of Windows-1250: "Grün" is "Grčun" there. */
export function couldBeCentralEuropean(record: Raw): boolean {
  return !record.includes('\x1b') && wordsOf(record).replace(C_WITH_ACCENT, 'c').search(SIGNS['marc-8']) < 0;
}

export function cannotBeMarc8(record: Raw): boolean {
  return NEVER_MARC_8.test(wordsOf(record));
}

/** The word that raises the most doubt. */
export function doubtfulWord(record: Raw, encoding: LibraryEncoding): Raw {
  const raw = wordsOf(record);
  const odd = raw.search(ODDITIES[encoding]);
  const at = odd < 0 ? raw.search(/[\x80-\xff]/) : odd;
  const before = raw.slice(Math.max(at - 20, 0), at).split(/[\0- ]/);
  const after = raw.slice(at, at + 20).split(/[\0- ]/);
  return `${before.at(-1)}${after[0]}`;
}

/** A subfield's code is no part of its first word. */
function wordsOf(record: Raw): Raw {
  return record.replace(/\x1f./g, ' ');
}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'g');
}
