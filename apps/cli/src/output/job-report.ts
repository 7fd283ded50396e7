import { counted, formatCount } from '@accession/config';
import { dataFolder } from '@accession/disk';
import {
  deliveryOf,
  describeCounts,
  describeNotes,
  describePosition,
  entriesOf,
  isFinished,
  isRequest,
  type Job,
  type JobStore,
  nameOf,
  type Outcome,
  outstanding,
  shortId,
} from '@accession/jobs';
import type { Logger } from '@accession/logger';
import { writeRejectsFile } from '@accession/rejects';
import { outcomeLines, type ShownOutcome, shown } from './outcome-lines.ts';
import { shortPath } from './print.ts';

/** A job with what a user needs to act on it. */
export interface JobReport {
  readonly job: Job;
  readonly repeat: boolean;
  readonly rejects: string | null;
  /** The first few rejected and unknown records. */
  readonly troubles: readonly Outcome[];
  /** For a dry run, the first updates and deletions that it would make. */
  readonly preview: readonly ShownOutcome[];
}

const MOST_SHOWN = 5;
const MOST_PREVIEWED = 20;

export async function reportOn(
  { jobs: { ledger }, log }: { readonly jobs: JobStore; readonly log: Logger },
  job: Job,
  data: string,
  repeat = false,
): Promise<JobReport> {
  const troubles: Outcome[] = [];
  if (job.counts.rejected + job.counts.unknown > 0) {
    for await (const outcome of ledger.outcomes(job.id, { statuses: ['rejected', 'unknown'] })) {
      if (troubles.push(outcome) === MOST_SHOWN) break;
    }
  }
  const preview: ShownOutcome[] = [];
  for await (const row of job.dryRun ? ledger.rows(job.id, { statuses: ['updated', 'deleted'] }) : []) {
    if (preview.push(shown(row)) === MOST_PREVIEWED) break;
  }
  // The importer has written the file, unless it ran on another machine.
  const rejects = isFinished(job) ? await writeRejectsFile(ledger, job, dataFolder(data).rejects, log) : undefined;
  return { job, repeat, rejects: rejects ?? null, troubles, preview };
}

export function reportJson({ job, repeat, rejects, preview }: JobReport): object {
  const { id, state, error, counts } = job;
  const entries = entriesOf(job);
  return {
    id,
    delivery: deliveryOf(job),
    state,
    repeat,
    error: error?.message ?? null,
    rejects,
    entries: { read: entries.read, ignored: entries.ignored },
    counts,
    ...(job.dryRun && { dryRun: true, preview }),
  };
}

export function reportLines({ job, repeat, rejects, troubles, preview }: JobReport): string[] {
  const { counts, error } = job;
  const entries = entriesOf(job);
  const id = shortId(job.id);
  const ignored = entries.ignoredNames.slice(0, MOST_SHOWN).join(', ') + (entries.ignored > MOST_SHOWN ? ', …' : '');
  const unshown = counts.rejected + counts.unknown - troubles.length;
  const details = [
    job.dryRun && 'a dry run: this is what loading it would do, and nothing was changed',
    repeat && `${job.state === 'DONE' ? '' : 'partly '}loaded before, so nothing was loaded now; --again loads it anew`,
    error && `error: ${error.message}`,
    counts.read > 0 && `${counted(counts.read, 'record')} read: ${describeCounts(job)}`,
    !isFinished(job) && outstanding(job) && `${formatCount(outstanding(job) ?? 0)} still to load`,
    !isFinished(job) &&
      !isRequest(job) &&
      `if nothing is working on it, the same command goes on with it, and "accession abort ${id}" ends it`,
    entries.read > 0 &&
      entries.ignored > 0 &&
      `${counted(entries.ignored, 'entry', 'entries')} with no records ignored: ${ignored}`,
    ...describeNotes(job).map((note) => `note: ${note}`),
    ...troubles.map(
      ({ status, position, reason }) => `${status}: ${describePosition(deliveryOf(job), position)}: ${reason}`,
    ),
    unshown > 0 &&
      `and ${formatCount(unshown)} more: accession outcomes ${id} --status ${counts.rejected ? 'rejected' : 'unknown'}`,
    ...preview.flatMap((outcome) => outcomeLines(outcome)),
    job.dryRun && counts.read > 0 && `every record, with its differences: accession outcomes ${id} --diff`,
    rejects && `mend and deliver again: ${shortPath(rejects)}`,
  ];
  const heading = `${nameOf(job)}: ${job.state} (job ${id}, source ${job.source})`;
  return [heading, ...details.filter((line) => typeof line === 'string').map((line) => `  ${line}`)];
}
