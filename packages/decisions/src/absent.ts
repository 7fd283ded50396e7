import { type Job, type Outcome, searchName } from '@accession/jobs';

const MOST_THAT_MAY_GO = 1 / 5;

/** What a job found, once its records are loaded. */
export interface Absence {
  /** How many records the source holds, and how many of those a complete delivery lacks. */
  readonly held: number;
  readonly absent: number;
  /** How many held records a rule has skipped. */
  readonly withdrawn: number;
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

/** Why a job must not delete the records that it lacks or that its rules skip, if it must not. */
export function whyKeepAbsent(job: Job, { held, absent, withdrawn, blind }: Absence): string | undefined {
  const before = job.dryRun ? held : held + job.counts.deleted - job.counts.created;
  const causes = [absent > 0 && 'absent from it', withdrawn > 0 && 'skipped by its profile']
    .filter(Boolean)
    .join(' or ');
  const reason =
    (absent > 0 && whyIncomplete(job, { absent, blind })) ||
    (absent + withdrawn > before * MOST_THAT_MAY_GO &&
      `${absent + withdrawn} of the source's ${before} records are ${causes}, which is more than a fifth`);
  if (!reason) return undefined;
  const nothing = absent > 0 ? '--complete deleted nothing' : 'no held record was deleted';
  return `${nothing}: ${reason}; --allow deletions or --force deletes all the same`;
}

/** Why a delivery that is said to be complete may not be. */
export function whyIncomplete(
  { origin }: Job,
  { absent, blind }: Pick<Absence, 'absent' | 'blind'>,
): string | undefined {
  if (origin.kind === 'delivery' && origin.lacksLastPage) return 'it is a harvest that lacks its last page';
  if (blind === 0) return undefined;
  return `${blind} of its entries or records could not be read, and might hold the ${absent} that seem absent`;
}
