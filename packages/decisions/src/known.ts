import type { Kept, LedgerRow, Withheld } from '@accession/jobs';
import { areSameKeys, type MatchKeys, type RecordKey } from '@accession/records';

/** What a source has under one id: a held record, a withheld one, or both. */
export interface Known extends RecordKey {
  /** As the catalogue holds it. */
  readonly text: string | null;
  readonly keys: MatchKeys;
  readonly kept?: Kept | undefined;
}

/** The held version as it was delivered, or else the withheld one. */
export function deliveredText({ text, kept }: Known): string {
  return text === null ? (kept?.withheld?.text ?? '') : (kept?.delivered ?? text);
}

export function newestText(known: Known): string {
  return known.kept?.withheld?.text ?? deliveredText(known);
}

/** The row, with what it takes to have this kept afterwards. */
export function keeping(row: LedgerRow, known: Known | undefined, { delivered, withheld }: Kept = {}): LedgerRow {
  const kept = delivered === undefined && !withheld ? undefined : { delivered, withheld };
  const keptBefore = known?.kept;
  if (delivered !== keptBefore?.delivered || !isSameWithheld(withheld, keptBefore?.withheld))
    return { ...row, keeps: true, kept, keptBefore };
  // Should its target refuse the change, the reject is the delivered record.
  return kept && row.after !== undefined ? { ...row, kept } : row;
}

export function isSameWithheld(a: Withheld | undefined, b: Withheld | undefined): boolean {
  return a?.text === b?.text && a?.fault === b?.fault && areSameKeys(a?.keys, b?.keys);
}
