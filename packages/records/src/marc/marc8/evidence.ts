import type { Raw } from '../frame.ts';
import { quoted } from '../record-builder.ts';
import type { Marc8 } from './decode.ts';

// Most text in Latin-1 and its like is also valid MARC-8, with another meaning: "Gävle" would become "Gṽle".
// So a record is weighed as a whole, by what speaks for MARC-8 and what against.

/** Common in MARC-8, and next to impossible as Latin-1. */
const SIGNS = new RegExp(
  [
    /[\xe2\xe8][aeiouyAEIOU]/, // an acute or umlaut on a vowel
    /\xe5[aiou]|\xe3[aiu]|\xe6[aiu]|\xeaa|\xf0c/, // ā, â, ă, å, ç and their like
    /(?<![a-z])\xe1a/, // à
    /(?<![A-Za-z\xc0-\xff])[\xe1-\xfa][A-Z]/, // a diacritic on a word's capital
    /\xeb[A-Za-z][\xe0-\xfe]?\xec|\xfa[A-Za-z]\xfb/, // both halves of a double diacritic
    /[\xb9\xc2\xc3] ?\d/, // £, ℗ or © before a number
  ]
    .map((sign) => sign.source)
    .join('|'),
  'g',
);

/** ℓ, ℗, ♯, ©, ¿ and ¡ running into a word are letters or diacritics of another encoding. So is a UTF-8 sequence. */
const MISPLACED = /[\xc1-\xc6][a-z]|[\xc2-\xc8][\x80-\xbf]|\xe4v/;
const ACCENTED = /[\xe0-\xfe]+[^\xe0-\xfe]|[\xc1-\xc8][a-z\x80-\xbf]/g;

/** Why text that decodes as MARC-8 should not be taken for it. Against its label, it takes more to convince. */
export function doubtAbout(raw: Raw, marc8: Marc8, saysMarc8: boolean): string | undefined {
  if (raw.includes('\x1b')) return undefined;
  const signs = raw.match(SIGNS)?.length ?? 0;
  if (saysMarc8 && signs > 0) return undefined;
  const oddities = [...raw.matchAll(ACCENTED)].filter(({ 0: found, index }) => {
    // A diacritic that Unicode cannot join to its letter. Outside a word, it is how MARC-8 writes ^, ~ or ¨.
    const isInWord = /[A-Za-z\x80-\xff]{2}/.test(raw.slice(index - 2, index)) || /[A-Za-z]/.test(found);
    return MISPLACED.test(found) || (isInWord && marc8.decode(found, '').length > 1);
  });
  if (saysMarc8 ? oddities.length === 0 : signs > oddities.length) return undefined;
  const at = oddities[0]?.index ?? raw.search(/[\x80-\xff]/);
  const word = wordAt(raw, at);
  return `${quoted(word)} in Latin-1 is as likely as ${quoted(marc8.decode(`${word} `, '').trimEnd())} in MARC-8`;
}

function wordAt(raw: Raw, at: number): Raw {
  const before = raw.slice(Math.max(at - 20, 0), at).split(/\x1f.|[\0- ]/);
  const after = raw.slice(at, at + 20).split(/[\0- ]/);
  return `${before.at(-1)}${after[0]}`;
}
