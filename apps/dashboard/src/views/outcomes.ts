import { formatCount } from '@accession/config';
import { isFinished, type Job, type JobState, STATUSES, type Status } from '@accession/jobs';
import { html } from 'hono/html';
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

const PREVIEW_STATES: Readonly<Partial<Record<JobState, string>>> = { IMPORTING: 'Comparing', DONE: 'Previewed' };

/** One rejected record among 200,000 must still show. */
const LEAST_PERCENT = 1.5;

export function statusMark(status: Status, count?: number): Html {
  const amount = count !== undefined && html`<b>${formatCount(count)}</b> `;
  return html`<span class="status ${status}"><i aria-hidden="true">${SIGNS[status]}</i><span>${amount}${status}</span></span>`;
}

export function statusesOf({ counts }: Job): Status[] {
  return STATUSES.filter((status) => counts[status] > 0);
}

export function stateWord(job: Job): string {
  if (job.state === 'ABORT' && !isFinished(job)) return 'Aborting';
  return (job.dryRun && PREVIEW_STATES[job.state]) || STATES[job.state];
}

export function stateMark(job: Job): Html {
  const tone = !isFinished(job) ? 'busy' : job.state !== 'DONE' ? 'bad' : job.dryRun ? 'preview' : 'good';
  return html`<span class="state ${tone}">${stateWord(job)}</span>`;
}

/** The outcomes side by side. What is still to load stays empty, so it is the progress bar too. */
export function outcomeBar(job: Job): Html {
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
  return html`<svg class="bar ${job.dryRun && 'faint'}" aria-hidden="true">${parts}</svg>`;
}

/** Like "3,000 of 20,000", while there is more to come. */
export function progressOf(job: Job): string | undefined {
  const { counts, total } = job;
  if (isFinished(job) || total === null || counts.read > total) return undefined;
  return `${formatCount(counts.read)} of ${formatCount(total)}`;
}
