import { type Difference, differenceOf } from '@accession/history';
import { describePosition, type LedgerRow, type Outcome, withoutTexts } from '@accession/jobs';

/** An outcome as it is shown: without the texts behind it, but with what an update changed. */
export type ShownOutcome = Outcome & { readonly difference?: Difference };

export function toShownOutcome(row: LedgerRow): ShownOutcome {
  const { keys, keysBefore, syntax, savesUnedited, withdraws, trail, ...outcome } = withoutTexts(row);
  const difference = differenceOf(row);
  return { ...outcome, ...(difference && { difference }) };
}

export function outcomeLines(outcome: ShownOutcome, delivery: string | null = null): string[] {
  const { status, id, position, reason, notes, candidates, difference } = outcome;
  const remarks = [
    reason,
    ...notes.map(({ text }) => text),
    candidates?.length && `candidates: ${candidates.join(' ')}`,
  ];
  const cells = [status.padEnd(8), id ?? '-', describePosition(delivery, position), remarks.filter(Boolean).join('; ')];
  return [
    cells.join('  ').trimEnd(),
    ...(difference?.removed ?? []).map((line) => `  - ${line}`),
    ...(difference?.added ?? []).map((line) => `  + ${line}`),
  ];
}
