import { closest, distance } from 'fastest-levenshtein';
import { SETTING_NAMES } from './setting-names.ts';
import { UsageError } from './usage-error.ts';

const KNOWN = [...SETTING_NAMES, 'ACCESSION_SETTINGS'];
/** The extractor takes a level for any logger. */
const LOG_LEVEL_OF_LOGGER = /^LOG\./i;

/** A sentence for each of these names that no program of Accession reads. */
export function unknownSettings(names: readonly string[]): string[] {
  return names
    .filter((name) => !KNOWN.includes(name) && !LOG_LEVEL_OF_LOGGER.test(name))
    .map((name) => {
      const usual = name.toUpperCase().replace(/[.-]/g, '_');
      const near = closest(usual, KNOWN);
      return `-D${name} is no setting${resembles(usual, near) ? `: did you mean -D${near}?` : ''}`;
    });
}

export function refuseUnknownSettings(sentences: readonly string[] = []): void {
  if (sentences.length > 0) throw new UsageError(sentences.join('\n'));
}

/** Whether the word could be a misspelling of the known one. */
export function resembles(word: string, known: string): boolean {
  return distance(word, known) <= Math.max(2, word.length / 3);
}
