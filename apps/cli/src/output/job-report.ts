import { counted, formatCount } from '@accession/config';
import { dataFolder } from '@accession/disk';
import type { Queued } from '@accession/extractor';
import {
  deliveryOf,
  describeCounts,
  describeNotes,
  describePosition,
  describeSkips,
  entriesOf,
  isFinished,
  isRequest,
  type Job,
  type JobStore,
  nameOf,
  type Outcome,
  outstanding,
  requestOf,
  shortId,
  skipCounts,
  stepsOf,
} from '@accession/jobs';
import type { Logger } from '@accession/logger';
import { type JobReceipts, receiptsOfJob } from '@accession/outgoing';
import { writeRejectsFile } from '@accession/rejects';
import { outcomeLines, type ShownOutcome, toShownOutcome } from './outcome-lines.ts';
import { shortPath } from './print.ts';
import { commandForRejects } from './rejects-command.ts';
import { jobReceiptsLine } from './send-report.ts';

/** A job with what a user needs to act on it. */
export interface JobReport extends Queued {
  /** The data folder. */
  readonly data: string;
  readonly rejects: string | null;
  /** The first few rejected and unknown records. */
  readonly firstUnloaded: readonly Outcome[];
  /** For a dry run, the first updates and deletions that it would make. */
  readonly preview: readonly ShownOutcome[];
  /** What the destinations have made of its changes. */
  readonly receipts: readonly JobReceipts[];
}

const MOST_SHOWN = 5;
const MOST_PREVIEWED = 20;

export async function reportOn(
  { jobs, log }: { readonly jobs: JobStore; readonly log: Logger },
  job: Job,
  data: string,
  repeated: Omit<Queued, 'job'> = { repeat: false },
): Promise<JobReport> {
  const { ledger } = jobs;
  const firstUnloaded: Outcome[] = [];
  if (job.counts.rejected + job.counts.unknown > 0) {
    for await (const outcome of ledger.outcomes(job.id, { statuses: ['rejected', 'unknown'] })) {
      if (firstUnloaded.push(outcome) === MOST_SHOWN) break;
    }
  }
  const preview: ShownOutcome[] = [];
  for await (const row of job.dryRun ? ledger.rows(job.id, { statuses: ['updated', 'deleted'] }) : []) {
    if (preview.push(toShownOutcome(row)) === MOST_PREVIEWED) break;
  }
  // The importer has written the file, unless it ran on another machine.
  const rejects = isFinished(job) ? await writeRejectsFile(ledger, job, dataFolder(data).rejects, log) : undefined;
  return {
    job,
    ...repeated,
    data,
    rejects: rejects ?? null,
    firstUnloaded,
    preview,
    receipts: await receiptsOfJob(jobs, job.id),
  };
}

export function reportJson({ job, repeat, rejects, preview, receipts }: JobReport): object {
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
    skippedBecause: skipCounts(job),
    ...(receipts.length > 0 && { receipts }),
    ...(job.dryRun && { dryRun: true, preview, rules: stepsOf(job) }),
  };
}

export function reportLines(report: JobReport): string[] {
  const { job } = report;
  const heading = `${nameOf(job)}: ${job.state} (job ${shortId(job.id)}, source ${job.source})`;
  const details = report.repeat ? repeatDetails(report) : jobDetails(report);
  return [heading, ...details.filter((line) => typeof line === 'string').map((line) => `  ${line}`)];
}

function repeatDetails(report: JobReport): unknown[] {
  const { job, sourceHasChanged } = report;
  return [
    `${job.state === 'DONE' ? '' : 'partly '}loaded before, so nothing was loaded now; --again loads it anew`,
    sourceHasChanged && 'its source has changed since',
    job.error && `error then: ${job.error.message}`,
    ...mendingAdvice(report),
  ];
}

function mendingAdvice({ job, rejects, firstUnloaded, data }: JobReport): string[] {
  if (!rejects) return [];
  // Loaded on their own, they would replace the very values that their rejection has kept.
  if (job.origin.kind === 'delivery' && job.origin.clashedInFolder)
    return [`its rejected records: ${shortPath(rejects)}`];
  const needsEncoding = firstUnloaded.some(({ reason }) => reason?.includes('--encoding'));
  const command = commandForRejects(job, shortPath(rejects), data);
  return [
    `mend and deliver again: ${shortPath(rejects)}`,
    `  ${command}`,
    ...(needsEncoding ? ['  and add --encoding NAME where the reason asks for it'] : []),
  ];
}

function jobDetails(report: JobReport): unknown[] {
  const { job, firstUnloaded, preview } = report;
  const { counts, error } = job;
  const entries = entriesOf(job);
  const id = shortId(job.id);
  const ignored = entries.ignoredNames.slice(0, MOST_SHOWN).join(', ') + (entries.ignored > MOST_SHOWN ? ', …' : '');
  const unshown = counts.rejected + counts.unknown - firstUnloaded.length;
  return [
    job.dryRun && 'a dry run: this is what loading it would do, and nothing was changed',
    error && `error: ${error.message}`,
    counts.read > 0 && `${counted(counts.read, 'record')} read: ${describeCounts(job)}`,
    counts.read === 0 && job.state === 'DONE' && 'it holds no records',
    describeSkips(job) !== '' && `skipped: ${describeSkips(job)}`,
    !isFinished(job) && outstanding(job) && `${formatCount(outstanding(job) ?? 0)} still to load`,
    !isFinished(job) &&
      !isRequest(job) &&
      `if nothing is working on it, the same command goes on with it, and "accession abort ${id}" ends it`,
    entries.read > 0 &&
      entries.ignored > 0 &&
      `${counted(entries.ignored, 'entry', 'entries')} with no records ignored: ${ignored}`,
    ...describeNotes(job).map((note) => `note: ${note}`),
    ...firstUnloaded.map(({ status, position, id, reason }) => {
      const place = describePosition(deliveryOf(job), position);
      return `${status}: ${position.held ? `${place} ${id}` : place}: ${reason}`;
    }),
    unshown > 0 &&
      `and ${formatCount(unshown)} more: accession outcomes ${id} --status ${counts.rejected ? 'rejected' : 'unknown'}`,
    ...report.receipts.map(jobReceiptsLine),
    ...ruleLines(job),
    ...preview.flatMap((outcome) => outcomeLines(outcome)),
    job.dryRun && counts.read > 0 && `every record, with its differences: accession outcomes ${id} --diff`,
    ...mendingAdvice(report),
  ];
}

/** What each rule and check of a dry run's profile did. */
function ruleLines(job: Job): string[] {
  const steps = stepsOf(job);
  if (!steps) return [];
  const lines = steps.flatMap(({ line, name, records, examples }) => [
    `  line ${line}, ${name}: ${records === 0 ? 'never matched' : counted(records, 'record')}`,
    ...examples.flatMap(({ id, went, came }) => [
      `    ${id}`,
      ...went.map((field) => `      - ${field}`),
      ...came.map((field) => `      + ${field}`),
    ]),
  ]);
  return [`what ${requestOf(job).profile?.name} did:`, ...lines];
}
