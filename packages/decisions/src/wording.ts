/* Whether two titles, or two names, are the same but for what a cataloguer's correction does to them. */
import { distance } from 'fastest-levenshtein';

const ARTICLES = new Set(
  'a an the l le la les un une der die das ein eine de het een el los las il lo gli o os as en ett'.split(' '),
);
const ROMAN_NUMERAL = /^[ivxlc]+$/;
const SHORTEST_WITH_TYPO = 4;
/** Longer titles are compared by their beginning. */
const MOST_WORDS = 200;

/** Letter case, accents, spaces and punctuation aside. */
export function isSameText(a: string, b: string): boolean {
  return wordsOf(a).join('') === wordsOf(b).join('') && numbersIn(wordsOf(a)).join() === numbersIn(wordsOf(b)).join();
}

/** One title is the other with an article, a typo or added words. Another number makes it another title. */
export function areTitlesAlike(a: string, b: string): boolean {
  const [first, second] = [wordsOf(a), wordsOf(b)].map((words) => withoutArticle(words).slice(0, MOST_WORDS)) as [
    string[],
    string[],
  ];
  return isWithin(first, second) || isWithin(second, first);
}

/** The same for names, where an initial also stands for a forename. Initials alone prove nothing. */
export function areNamesAlike(a: string, b: string): boolean {
  const [first, second] = [wordsOf(a), wordsOf(b)].map((words) => words.slice(0, MOST_WORDS)) as [string[], string[]];
  const matches = (x: string, y: string): boolean =>
    x === y || isTypo(x, y) || (Math.min(x.length, y.length) === 1 && x[0] === y[0]);
  if (first.join('') === second.join('')) return true;
  const sharesWord = first.some((x) => x.length > 1 && second.some((y) => x === y || isTypo(x, y)));
  return sharesWord && (isSubsequence(first, second, matches) || isSubsequence(second, first, matches));
}

function isWithin(short: readonly string[], whole: readonly string[]): boolean {
  // One word stands in all sorts of titles, so it counts only at the beginning.
  const long = short.length === 1 ? whole.slice(0, 1) : whole;
  if (!isSubsequence(numbersIn(short), numbersIn(whole), (x, y) => x === y)) return false;
  // Chinese and Japanese have no spaces, and "data base" is "database".
  const [joined, joinedLong] = [short.join(''), whole.join('')];
  if (
    joined === joinedLong ||
    (/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u.test(joined) && joinedLong.includes(joined))
  )
    return true;
  if (isSubsequence(short, long, (x, y) => x === y)) return true;
  let typosLeft = 1 + Math.floor(short.length / 10);
  return isSubsequence(short, long, (x, y) => x === y || (isTypo(x, y) && typosLeft-- > 0));
}

function isSubsequence(
  short: readonly string[],
  long: readonly string[],
  matches: (x: string, y: string) => boolean,
): boolean {
  let found = 0;
  for (const word of long) if (found < short.length && matches(short[found] ?? '', word)) found += 1;
  return found === short.length;
}

/** One letter is wrong, missing or too many, or two have changed places. */
function isTypo(a: string, b: string): boolean {
  if (/\p{N}/u.test(a + b) || (ROMAN_NUMERAL.test(a) && ROMAN_NUMERAL.test(b))) return false;
  const [edits, length] = [distance(a, b), Math.max(a.length, b.length)];
  if (edits === 1) return length >= SHORTEST_WITH_TYPO;
  return edits === 2 && length >= SHORTEST_WITH_TYPO - 1 && [...a].sort().join() === [...b].sort().join();
}

function wordsOf(text: string): string[] {
  const plain = text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f\ufe20-\ufe2f]/g, '')
    .replaceAll('&', ' and ');
  return plain.match(/\p{N}+|[\p{L}\p{M}]+/gu) ?? [];
}

function withoutArticle(words: string[]): string[] {
  return words.length > 1 && ARTICLES.has(words[0] ?? '') ? words.slice(1) : words;
}

function numbersIn(words: readonly string[]): string[] {
  return words.filter((word) => /^\p{N}/u.test(word));
}
