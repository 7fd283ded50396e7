import { isNameOfRejects, isNameOfRejectsToDelete } from '@accession/records';
import type { IdList } from './id-list.ts';

/** An item of a profile's `files`. With neither key, the file is read as usual. */
export interface FileMeaning {
  readonly deletes?: IdList | undefined;
  readonly ignore?: boolean | undefined;
}

export interface FileRule extends FileMeaning {
  fits(path: string): boolean;
}

const COMPRESSED = /\.(?:gz|bz2|xz|zst)$/i;

/** What a file means. `names` are those of its delivery, of the archives in that which hold it, and its own. */
export function meaningOf(rules: readonly FileRule[], names: readonly string[]): FileMeaning {
  // A file of rejects keeps the meaning that its records had, whatever pattern its own name fits.
  if (names.some(isNameOfRejectsToDelete)) return { deletes: {} };
  if (names.some(isNameOfRejects)) return {};
  const fitsName = (rule: FileRule, name: string): boolean =>
    rule.fits(name) || rule.fits(name.replace(COMPRESSED, ''));
  // A rule that neither deletes nor ignores applies only to the file that it names, and not to the entries in it.
  const namesFor = ({ deletes, ignore }: FileRule): readonly string[] => (deletes || ignore ? names : names.slice(-1));
  return rules.find((rule) => namesFor(rule).some((name) => fitsName(rule, name))) ?? {};
}
