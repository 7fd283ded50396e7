import type { Receipt, ReceiptWrites } from '@accession/jobs';
import type { Answer } from '../kind.ts';
import type { Draft } from './planner.ts';

/** A change with the record's receipt from before it. */
export interface Attempt {
  readonly draft: Draft;
  readonly last: Receipt | undefined;
}

const LONGEST_REASON = 1000;

/** The receipt that a change has from just before it is sent until there is an answer. */
export function receiptInDoubt({ draft, last }: Attempt, token: string, reason: string): Receipt {
  const at = new Date().toISOString();
  return { ...draft, status: 'unknown', reason, at, isHeld: true, token, previous: lastAnswered(last) };
}

export function receiptFor(attempt: Attempt, answer: Answer, token: string): Receipt {
  const { draft, last } = attempt;
  const at = new Date().toISOString();
  if (answer.status === 'stored') {
    const { remoteId, action = draft.action } = answer;
    return {
      ...draft,
      action,
      status: 'stored',
      remoteId: remoteId || undefined,
      at,
      isHeld: draft.action !== 'delete',
    };
  }
  const reason = answer.reason.slice(0, LONGEST_REASON).toWellFormed();
  if (answer.status === 'unknown') return receiptInDoubt(attempt, token, reason);
  return { ...draft, status: 'rejected', reason, at, isHeld: last?.isHeld ?? false };
}

/** Each new receipt becomes its record's latest. The one that it replaces is kept if that was for another change. */
export function writesFor(pairs: readonly (readonly [last: Receipt | undefined, next: Receipt])[]): ReceiptWrites {
  const earlier = pairs.flatMap(([last, next]) => {
    const replaced = lastAnswered(last);
    return replaced && next.status !== 'unknown' && replaced.position !== next.position ? [replaced] : [];
  });
  return { latest: pairs.map(([, next]) => next), earlier };
}

function lastAnswered(last: Receipt | undefined): Receipt | undefined {
  return last?.status === 'unknown' ? last.previous : last;
}
