import { type Job, type Outcome, type Reversal, searchName } from '@accession/jobs';
import type { RecordKey } from '@accession/records';

const MOST_THAT_MAY_GO = 1 / 5;

/** What a complete delivery found, once its records are loaded. */
export interface Absence {
  /** How many records the source holds, and how many of those the delivery lacks. */
  readonly held: number;
  readonly absent: number;
  /** How many of its rejections might stand for any record. */
  readonly blind: number;
}

/** Whether a rejection leaves it open which records the delivery holds. */
export function isBlind({ status, id, position }: Outcome): boolean {
  return status === 'rejected' && (id === null || position.hidesMore === true);
}

/**
 * What makes a held record present: an outcome under its id, or a rejection under its 001. A record that could not be
 * read was never matched, and may have had any 003 or kind.
 */
export function presenceOf(
  { format, id }: Pick<Outcome, 'format' | 'id'>,
  isRejected: boolean,
): Pick<Outcome, 'format' | 'id'> {
  return isRejected && format === 'marc' && id !== null ? { format: null, id: searchName(id) } : { format, id };
}

/** Why a complete delivery must not delete the records that it lacks, if it must not. */
export function whyKeepAbsent({ counts, dryRun, origin }: Job, { held, absent, blind }: Absence): string | undefined {
  if (absent === 0) return undefined;
  const before = dryRun ? held : held + counts.deleted - counts.created;
  const reason = [
    origin.kind === 'delivery' && origin.lacksLastPage && 'it is a harvest that lacks its last page',
    blind > 0 && `${blind} of its entries or records could not be read, and might hold the ${absent} that seem absent`,
    absent > before * MOST_THAT_MAY_GO &&
      `${absent} of the source's ${before} records are absent from it, which is more than a fifth`,
  ].find(Boolean);
  return reason
    ? `--complete deleted nothing: ${reason}; --allow deletions or --force deletes all the same`
    : undefined;
}

export function deletionOfAbsent(sequence: number, key: RecordKey, text: string): Reversal {
  const position = { entry: null, number: sequence, absent: true } as const;
  return { kind: 'reversal', sequence, position, key, from: text, to: null };
}
