import type { LedgerRow, UneditedTexts, Withheld } from '@accession/jobs';
import { areSameKeys, type MatchKeys, type RecordKey } from '@accession/records';

/** What a source has under one id: a held record, a withheld one, or both. */
export interface ExistingRecord extends RecordKey {
  /** As the catalogue holds it. */
  readonly text: string | null;
  readonly keys: MatchKeys;
  readonly unedited?: UneditedTexts | undefined;
}

/** The held version as it was delivered, or else the withheld one. */
export function deliveredText({ text, unedited }: ExistingRecord): string {
  return text === null ? (unedited?.withheld?.text ?? '') : (unedited?.delivered ?? text);
}

export function newestText(existing: ExistingRecord): string {
  return existing.unedited?.withheld?.text ?? deliveredText(existing);
}

/** The row, with the unedited texts that the job store is to keep of its record once the row is committed. */
export function savingUnedited(
  row: LedgerRow,
  existing: ExistingRecord | undefined,
  { delivered, withheld }: UneditedTexts = {},
): LedgerRow {
  const unedited = delivered === undefined && !withheld ? undefined : { delivered, withheld };
  const uneditedBefore = existing?.unedited;
  if (delivered !== uneditedBefore?.delivered || !isSameWithheld(withheld, uneditedBefore?.withheld))
    return { ...row, savesUnedited: true, unedited, uneditedBefore };
  // Nothing new is to be kept, but the rejects file needs the delivered text if the target refuses the change.
  return unedited && row.after !== undefined ? { ...row, unedited } : row;
}

export function isSameWithheld(a: Withheld | undefined, b: Withheld | undefined): boolean {
  return a?.text === b?.text && a?.fault === b?.fault && areSameKeys(a?.keys, b?.keys);
}
