import type { LedgerRow, UneditedTexts, Withheld } from '@accession/jobs';
import { areSameKeys, type MatchKeys, type RecordKey } from '@accession/records';

/** What a source has under one id: a held record, a withheld one, or both. */
export interface Known extends RecordKey {
  /** As the catalogue holds it. */
  readonly text: string | null;
  readonly keys: MatchKeys;
  readonly unedited?: UneditedTexts | undefined;
}

/** The held version as it was delivered, or else the withheld one. */
export function deliveredText({ text, unedited }: Known): string {
  return text === null ? (unedited?.withheld?.text ?? '') : (unedited?.delivered ?? text);
}

export function newestText(known: Known): string {
  return known.unedited?.withheld?.text ?? deliveredText(known);
}

/** The row, with what it takes to have this kept afterwards. */
export function savingUnedited(
  row: LedgerRow,
  known: Known | undefined,
  { delivered, withheld }: UneditedTexts = {},
): LedgerRow {
  const unedited = delivered === undefined && !withheld ? undefined : { delivered, withheld };
  const uneditedBefore = known?.unedited;
  if (delivered !== uneditedBefore?.delivered || !isSameWithheld(withheld, uneditedBefore?.withheld))
    return { ...row, savesUnedited: true, unedited, uneditedBefore };
  // Should its target refuse the change, the reject is the delivered record.
  return unedited && row.after !== undefined ? { ...row, unedited } : row;
}

export function isSameWithheld(a: Withheld | undefined, b: Withheld | undefined): boolean {
  return a?.text === b?.text && a?.fault === b?.fault && areSameKeys(a?.keys, b?.keys);
}
