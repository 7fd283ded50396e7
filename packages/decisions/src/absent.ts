import type { Job, Reversal } from '@accession/jobs';
import type { RecordKey } from '@accession/records';

const MOST_THAT_MAY_GO = 1 / 5;

/** How many records the source holds once a complete delivery is loaded, and how many of those the delivery lacks. */
export interface Absence {
  readonly held: number;
  readonly absent: number;
}

/** Why a complete delivery must not delete the records that it lacks, if it must not. */
export function whyKeepAbsent({ counts, dryRun }: Job, { held, absent }: Absence): string | undefined {
  const before = dryRun ? held : held + counts.deleted - counts.created;
  const reason =
    counts.rejected > 0
      ? `${counts.rejected} of its records were rejected, and might be taken for absent`
      : absent > before * MOST_THAT_MAY_GO &&
        `${absent} of the source's ${before} records are absent from it, which is more than a fifth`;
  return reason ? `--complete deleted nothing: ${reason}; --force deletes all the same` : undefined;
}

export function deletionOfAbsent(sequence: number, key: RecordKey, text: string): Reversal {
  return {
    kind: 'reversal',
    sequence,
    position: { entry: null, number: sequence, absent: true },
    key,
    from: text,
    to: null,
  };
}
