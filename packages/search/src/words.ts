/*
 * Records and search text are cut into words here, and not by SQLite, whose tokenizers know neither Chinese nor the
 * marks of Hebrew and Arabic. A word holds only letters, marks and digits, so none can be taken for syntax.
 */

const PLAIN = /^[ -&(-~]*$/;
/** Accents, Hebrew points, Arabic vowels, and the signs of romanisation that nobody types. Indic vowels stay. */
const IGNORED =
  /[\u0300-\u036f]|[\u0591-\u05bd]|[\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7]|[\u064b-\u065f]|\u0670|\u0640|[\u1dc0-\u1dff]|[\ufe00-\ufe2f]|[ʹʺ]|(?![\u200b\u200c])\p{Cf}/gu;
/** Letters that Unicode does not take apart, and forms that keyboards differ in. */
const PLAIN_LETTERS: Readonly<Record<string, string>> = {
  ...{ æ: 'ae', œ: 'oe', ø: 'o', ß: 'ss', ł: 'l', đ: 'd', ð: 'd', þ: 'th', ħ: 'h', ı: 'i', ŋ: 'n', ŧ: 't', ς: 'σ' },
  ...{ ى: 'ي', ی: 'ي', ک: 'ك', ة: 'ه', ٱ: 'ا' },
};
const SPECIAL_LETTER = new RegExp(`[${Object.keys(PLAIN_LETTERS).join('')}]`, 'g');
const APOSTROPHE = /['‘’ʻʼʾʿ׳״\u200c]/g;
/** Scripts that put no space between words, or in which cataloguers differ about where it goes. */
const UNSPACED_LETTER =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]/u;
const UNSPACED = new RegExp(`${UNSPACED_LETTER.source}+`, 'gu');
const WORD = /[\p{L}\p{M}\p{N}]+(?:'[\p{L}\p{M}\p{N}]+)*/gu;

/** No field of ISO 2709 is longer. Cutting a text of megabytes into words would take fifty times its size in memory. */
const LONGEST_TEXT = 10_000;

/** What a search must find, each as one word or as characters that follow each other, with spaces between them. */
export function wordsToFind(text: string): string[] {
  return wordsIn(text).map((word) => spaced(word.replaceAll("'", '')));
}

/** The text as SQLite's `ascii` tokenizer is to get it. "l'eau" is found as "eau", "l'eau" and "leau". */
export function wordsToIndex(whole: string): string {
  const text = whole.slice(0, LONGEST_TEXT);
  if (PLAIN.test(text)) return text;
  return wordsIn(text)
    .map((word) => (word.includes("'") ? `${word.replaceAll("'", '')} ${word}` : spaced(word)))
    .join(' ');
}

/** The same for any spelling of a title that differs only in case, accents, spaces and punctuation. */
export function runTogether(whole: string): string {
  const text = whole.slice(0, LONGEST_TEXT);
  if (PLAIN.test(text)) return text.toLowerCase().replace(/[^a-z\d]+/g, '');
  return wordsIn(text).join('').replaceAll("'", '');
}

function wordsIn(text: string): string[] {
  const folded = text
    .normalize('NFKD')
    .toLowerCase()
    .replace(IGNORED, '')
    .normalize('NFC')
    .replace(SPECIAL_LETTER, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .replace(APOSTROPHE, "'")
    .replace(UNSPACED, ' $& ');
  return folded.match(WORD) ?? [];
}

function spaced(word: string): string {
  return UNSPACED_LETTER.test(word) ? [...word].join(' ') : word;
}
