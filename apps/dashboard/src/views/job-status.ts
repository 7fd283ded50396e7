import { counted, formatCount } from '@accession/config';
import { isFinished, type Job, type JobState, type QueueingProgress, STATUSES, type Status } from '@accession/jobs';
import { html } from 'hono/html';
import { isStoppedByGuard } from '../reading/job-view.ts';
import type { UndoState } from '../reading/jobs.ts';
import type { Html } from './layout.ts';

/** Each status has a sign and its word beside its colour. */
const SIGNS: Readonly<Record<Status, string>> = {
  created: '+',
  updated: '~',
  deleted: '−',
  fixed: '✓',
  skipped: '=',
  rejected: '!',
  unknown: '?',
};

const STATES: Readonly<Record<JobState, string>> = {
  QUEUEING: 'Reading',
  IN_QUEUE: 'Waiting',
  IMPORTING: 'Loading',
  DONE: 'Done',
  ERROR: 'Failed',
  ABORT: 'Aborted',
};

const PREVIEW_STATES: Readonly<Partial<Record<JobState, string>>> = {
  IMPORTING: 'Comparing',
  DONE: 'Previewed',
  ERROR: 'Preview failed',
  ABORT: 'Preview aborted',
};

const UNDONE_STATES: Readonly<Record<Exclude<UndoState, 'not'>, string>> = {
  wholly: 'Undone',
  partly: 'Partly undone',
  'under way': 'Being undone',
};

/** One rejected record among 200,000 must still show. */
const LEAST_PERCENT = 1.5;

export function statusMark(status: Status, count?: number): Html {
  const amount = count !== undefined && html`<b>${formatCount(count)}</b> `;
  return html`<span class="status ${status}"><i aria-hidden="true">${SIGNS[status]}</i><span>${amount}${status}</span></span>`;
}

export function statusesOf({ counts }: Job): Status[] {
  return STATUSES.filter((status) => counts[status] > 0);
}

export function stateWord(job: Job, undone: UndoState = 'not'): string {
  if (undone !== 'not') return UNDONE_STATES[undone];
  if (job.state === 'ABORT' && !isFinished(job)) return 'Aborting';
  if (isStoppedByGuard(job)) return job.dryRun ? 'Preview stopped' : 'Stopped';
  return (job.dryRun && PREVIEW_STATES[job.state]) || STATES[job.state];
}

export function stateMark(job: Job, undone: UndoState = 'not'): Html {
  return html`<span class="state ${toneOf(job, undone)}">${stateWord(job, undone)}</span>`;
}

function toneOf(job: Job, undone: UndoState): string {
  if (!isFinished(job) || undone === 'under way') return 'busy';
  if (undone !== 'not') return 'undone';
  if (job.dryRun) return 'preview';
  return job.state === 'DONE' ? 'good' : 'bad';
}

/** The outcomes side by side. What is still to load stays empty, so it is the progress bar too. */
export function outcomeBar(job: Job, undone: UndoState = 'not'): Html {
  if (job.state === 'QUEUEING') return readingBar(job);
  const { counts } = job;
  const whole = Math.max(counts.read, job.total ?? 0, 1);
  const shares = statusesOf(job).map((status) => ({
    status,
    share: Math.max((100 * counts[status]) / whole, LEAST_PERCENT),
  }));
  const scale = Math.min(1, 100 / shares.reduce((sum, { share }) => sum + share, 0));
  let start = 0;
  const parts = shares.map(({ status, share }) => {
    const [x, width] = [start, share * scale];
    const gap = x > 0 && html`<rect x="${x.toFixed(2)}%" width="2" height="100%"/>`;
    start += width;
    return html`<rect class="${status}" x="${x.toFixed(2)}%" width="${width.toFixed(2)}%" height="100%"/>${gap}`;
  });
  return html`<svg class="bar ${(job.dryRun || undone === 'wholly') && 'faint'}" aria-hidden="true">${parts}</svg>`;
}

function readingBar({ queueing }: Job): Html {
  return html`<svg class="bar faint" aria-hidden="true"><rect class="updated" width="${percentOf(queueing)}%" height="100%"/></svg>`;
}

function percentOf(progress: QueueingProgress | undefined): number {
  return progress?.total ? Math.floor((100 * progress.done) / progress.total) : 0;
}

/** Like "3,000 of 20,000 records", while there is more to come. */
export function progressOf(job: Job): string | undefined {
  const { counts, total, queueing } = job;
  if (isFinished(job)) return undefined;
  if (total === null && queueing?.step === 'sending')
    return `${formatCount(queueing.done)} of ${counted(queueing.total, 'record')} made ready`;
  if (total === null) return job.state === 'QUEUEING' ? `${percentOf(queueing)}% read` : undefined;
  // A reapply, a removal and the deletions of a delivery find their records as they go.
  if (total === 0 || counts.read > total) return `${counted(counts.read, 'record')} so far`;
  return `${formatCount(counts.read)} of ${counted(total, 'record')}`;
}
