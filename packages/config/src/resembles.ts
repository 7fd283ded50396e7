import { distance } from 'fastest-levenshtein';

/** Whether the word could be a misspelling of the known one. */
export function resembles(word: string, known: string): boolean {
  return distance(word, known) <= Math.max(2, word.length / 3);
}
