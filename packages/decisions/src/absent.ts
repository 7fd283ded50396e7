import { changeCount, type Job, type Outcome, requestOf, searchName } from '@accession/jobs';
import { keepsOrder } from './order.ts';

const MOST_THAT_MAY_GO = 1 / 5;
const MOST_THAT_MAY_BE_REPLACED = 1 / 4;

/** What a job found, once its records are loaded. */
export interface Absence {
  /** How many records the source holds, and how many of those a complete delivery lacks. */
  readonly held: number;
  readonly absent: number;
  /** How many held records a rule has skipped. */
  readonly withdrawn: number;
  /** How many of its rejections might stand for any record. */
  readonly unidentified: number;
}

/** Whether a rejection leaves it open which records the delivery holds. */
export function mayHideRecords({ status, id, position }: Outcome): boolean {
  return status === 'rejected' && (id === null || position.hidesMore === true);
}

/**
 * The key under which an outcome shows that its record is in the delivery. That is its id, but only its 001 for a rejected
 * MARC record: one that could not be read was never matched, and may have had any 003 or kind.
 */
export function presenceKeyOf(
  { format, id }: Pick<Outcome, 'format' | 'id'>,
  isRejected: boolean,
): Pick<Outcome, 'format' | 'id'> {
  return isRejected && format === 'marc' && id !== null ? { format: null, id: searchName(id) } : { format, id };
}

/**
 * Why a job must not delete the records that it lacks or that its rules skip, if it must not. `earlier` are the jobs of
 * its source that came before it.
 */
export function whyKeepAbsent(job: Job, absence: Absence, earlier: readonly Job[]): string | undefined {
  const reason = (absence.absent > 0 && whyIncomplete(job, absence)) || whyTooMany(job, absence, earlier);
  if (!reason) return undefined;
  const wayOut = '--allow deletions or --force deletes all the same';
  if (absence.absent === 0) return `no held record was deleted: ${reason}; ${wayOut}`;
  return requestOf(job).profile?.complete
    ? `"complete: true" deleted nothing: ${reason}. If the delivery is only a part, give --no-complete; otherwise ${wayOut}`
    : `--complete deleted nothing: ${reason}; ${wayOut}`;
}

function whyTooMany(job: Job, { held, absent, withdrawn }: Absence, earlier: readonly Job[]): string | undefined {
  // What a stopped delivery has added must not make the same deletions look small at the second try.
  const changing = earlier.filter((other) => keepsOrder(other) && changeCount(other) > 0);
  const stopped = changing.slice(changing.findLastIndex((other) => !(other.error && requestOf(other).complete)) + 1);
  const growthOf = (jobs: readonly Job[]): number =>
    jobs.reduce((sum, { counts }) => sum + counts.created - counts.deleted, 0);
  const before = held - growthOf(job.dryRun ? stopped : [...stopped, job]);
  const going = absent + withdrawn;
  // A delivery that leaves its source no smaller is not one that was cut short.
  const most = growthOf([...stopped, job]) >= going ? MOST_THAT_MAY_BE_REPLACED : MOST_THAT_MAY_GO;
  if (going <= Math.max(before, 0) * most) return undefined;
  const causes = [absent > 0 && 'absent from it', withdrawn > 0 && 'skipped by its profile'].filter(Boolean);
  return `${going} of the source's ${Math.max(before, going)} records are ${causes.join(' or ')}, which is more than a fifth`;
}

/** Why a delivery that is said to be complete may not be. */
export function whyIncomplete(
  { origin }: Job,
  { absent, unidentified }: Pick<Absence, 'absent' | 'unidentified'>,
): string | undefined {
  if (origin.kind === 'delivery' && origin.lacksLastPage) return 'it is a harvest that lacks its last page';
  if (unidentified === 0) return undefined;
  return `${unidentified} of its entries or records could not be read, and might hold the ${absent} that seem absent`;
}
