import { describeCounts, isFinished, type Job, type JobStore, nameOf, shortId } from '@accession/jobs';
import type { Notice } from './outbox.ts';

/** How far the jobs have been checked for notices. */
export interface JobsSeen {
  /** The jobs up to this number are dealt with, but for the `open` ones. */
  readonly after: number;
  readonly open: readonly string[];
  /** The later jobs that have got their notice. */
  readonly told: readonly string[];
}

export interface JobNews {
  readonly notices: readonly Notice[];
  /** To be saved once the notices are in the outbox. */
  readonly seen: JobsSeen;
}

const FACT = 'jobs seen for notices';
/** On MongoDB a job gets its number before it is stored, so it may appear after one with a higher number. */
const LONGEST_DELAY_MS = 60_000;

/** Jobs that ended before the first look get no notice. */
export async function startLookingAtJobs(jobs: JobStore): Promise<void> {
  const [latest] = await jobs.list({ after: 0, last: 1 });
  const after = latest?.number ?? 0;
  const open = (await jobs.list({ after: 0, unfinished: true })).filter(({ number }) => number <= after);
  if (!(await jobs.facts.get(FACT))) await saveJobsSeen(jobs, { after, open: open.map(({ id }) => id), told: [] });
}

export function saveJobsSeen({ facts }: JobStore, seen: JobsSeen): Promise<void> {
  return facts.set(FACT, seen);
}

/** Gives `undefined` if there is nothing to tell or to save. */
export async function newsOfJobs(jobs: JobStore): Promise<JobNews | undefined> {
  const before = await jobs.facts.get<JobsSeen>(FACT);
  if (!before) return void (await startLookingAtJobs(jobs));
  const open = await Promise.all(before.open.map((id) => jobs.get(id)));
  const all = [...open.filter((job) => job !== undefined), ...(await jobs.list({ after: before.after }))];
  const troubled = all.filter(needsNotice);
  const lastOldEnough = all.findLast(
    ({ createdAt }) => Math.abs(Date.now() - Date.parse(createdAt)) > LONGEST_DELAY_MS,
  );
  const after = Math.max(before.after, lastOldEnough?.number ?? 0);
  const seen = {
    after,
    open: all.filter((job) => job.number <= after && !isFinished(job)).map(({ id }) => id),
    told: troubled.filter(({ number }) => number > after).map(({ id }) => id),
  };
  const notices = troubled.filter(({ id }) => !before.told.includes(id)).map(noticeOf);
  return notices.length > 0 || JSON.stringify(seen) !== JSON.stringify(before) ? { notices, seen } : undefined;
}

function needsNotice(job: Job): boolean {
  return isFinished(job) && !job.dryRun && (job.state === 'ERROR' || job.counts.rejected + job.counts.unknown > 0);
}

function noticeOf(job: Job): Notice {
  const [id, counts] = [shortId(job.id), describeCounts(job)];
  const which = `job ${id} of ${job.source} (${nameOf(job)})`;
  const [status, ending] =
    job.counts.rejected > 0 ? ['rejected', 'rejected records'] : ['unknown', 'left records in doubt'];
  const text =
    job.state === 'ERROR'
      ? `${which} failed${counts && ` with ${counts}`}: ${job.error?.message}`
      : `${which} ${ending}: ${counts}. "accession outcomes ${id} --status ${status}" gives the reasons.`;
  return { id: `job ${job.id}`, text, at: job.modifiedAt };
}
