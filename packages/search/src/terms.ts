/* Numbers, ids and whole titles are in the same index as words, each as one term behind a sign that no word has. */
import { bareDoi, isbn13, systemNumberOf } from '@accession/records';
import { runTogether } from './words.ts';

const SIGNS = { id: '¢', number: '£', related: '¤', title: '¥', sameTitle: '§' };
const LONGEST_TITLE = 80;
/** From an ASCII character to its full-width form. */
const WIDENING = 0xfee0;

/** The terms of `TitleKeys` lie between these. */
export const SAME_TITLE_TERMS = [SIGNS.sameTitle, `${SIGNS.sameTitle}\u{10ffff}`] as const;

/** A `related` number is that of another edition, or one that the record had once. */
export function termOf(kind: Exclude<keyof typeof SIGNS, 'title'>, value: string): string {
  return SIGNS[kind] + value.toLowerCase().replace(/[^a-z\d\x80-\uffff]/g, widened);
}

export function termOfTitle(title: string): string {
  return SIGNS.title + runTogether(title).slice(0, LONGEST_TITLE).toWellFormed();
}

/** Each number that the text may be, as the index spells it. */
export function numbersIn(text: string): string[] {
  const plain = text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/\p{Pd}/gu, '-')
    .trim()
    .replace(/^(?:urn:)?(?:e-?)?(?:isbn(?:-1[03]\b)?|issn|lccn|doi)\b[:\s]*|^is[bs]n/i, '')
    .replace(/^(?:oclc|ocolc)[:#\s]*|^https?:\/\/(?:\w+\.)?worldcat\.org\/oclc\//i, '(OCoLC)');
  const doi = bareDoi(plain);
  if (doi) return [doi];
  if (!/\d/.test(plain)) return [];
  const { scheme, value } = systemNumberOf(plain);
  if (scheme) return [`(${scheme})${value}`];
  const bare = plain.replace(/\s*\(.*|[-\s]/gs, '');
  const isbn = /^(?:\d{9}[\dx]|\d{13})$/i.test(bare) ? isbn13(bare) : undefined;
  return [...new Set([isbn ?? bare, bare, value])];
}

// The tokenizer cuts at every ASCII character that is no letter or digit, and at no other.
function widened(character: string): string {
  return String.fromCharCode(character.charCodeAt(0) + WIDENING);
}
