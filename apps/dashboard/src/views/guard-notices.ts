import { counted, formatCount } from '@accession/config';
import { CHANGES, changeCount, type Guard, type Job, requestOf, type Spared } from '@accession/jobs';
import { html } from 'hono/html';
import type { PreviewVariant } from '../actions/job-actions.ts';
import type { JobView } from '../reading/job-view.ts';
import type { Html } from './layout.ts';
import { jobUrl, withQuery } from './links.ts';
import { postButton } from './parts.ts';
import { sentence } from './reasons.ts';

const LIFTS: Readonly<Record<Guard, string>> = {
  conflicts: 'Preview with the conflicts allowed',
  stale: 'Preview with older versions allowed',
  deletions: 'Preview with these deletions',
};

const MOST_SHOWN_OPEN = 10;

/** What each guard has stopped, and the ways on. Nowhere else can a page lift a guard. */
export function guardNotices(view: JobView): Html {
  const { job, stoppedBy, liftedPreview } = view;
  const records = (status: string, text: string): Html =>
    html`<a href="${withQuery(jobUrl(job.id), { status })}">${text}</a>`;
  const stale = counted(job.skippedBecause.stale ?? 0, 'record is', 'records are');
  const explanations: Record<Guard, () => Html> = {
    conflicts: () => html`
      <p>${records('rejected', 'Some records')} seem to be another work than the one that has their id, so they are
        rejected. If they are right, they can take its place.</p>`,
    stale: () => html`<p>${records('skipped', stale)} older than the version that came before, and so skipped.</p>`,
    deletions: () => stoppedDeletions(view),
  };
  return html`
    ${stoppedBy.toReversed().map(
      (guard) => html`
        <div class="notice guard ${guard === 'deletions' && 'bad'}">${explanations[guard]()}${previewButtons(view, guard)}</div>`,
    )}
    ${liftedPreview && html`<p class="notice"><a href="${jobUrl(liftedPreview.id)}">It has been previewed since, with a guard lifted.</a></p>`}`;
}

function stoppedDeletions({ job, undone }: JobView): Html {
  const { message = '', spared } = job.error ?? {};
  const cause = message.replace(/^.*?(deleted nothing|was deleted): /, '');
  const advice =
    job.origin.kind === 'delivery' && requestOf(job).complete
      ? 'If the delivery was cut short, ask for all of it and deliver that.'
      : 'If a rule skips more than you meant, mend the profile.';
  return html`
    <p><strong>A guard ${job.dryRun ? 'would stop' : 'stopped'} the deletions.</strong> ${sentence(cause)}.</p>
    <p>${loadedAllTheSame(job)} ${undone === 'not' && changeCount(job) > 0 && !job.dryRun && '“Undo…” takes that back.'} ${advice}</p>
    ${spared && sparedList(job, spared)}`;
}

function loadedAllTheSame(job: Job): string {
  const changes = CHANGES.filter((status) => job.counts[status] > 0).map(
    (status) => `${formatCount(job.counts[status])} ${status}`,
  );
  if (changes.length === 0) return job.dryRun ? 'Nothing else would change.' : 'Nothing else was changed.';
  return `Its own records ${job.dryRun ? 'would be' : 'were'} loaded all the same: ${changes.join(', ')}.`;
}

function sparedList({ source }: Job, { count, first }: Spared): Html {
  const items = first.map(
    ({ id, title }) =>
      html`<li><a href="${withQuery('/history', { record: id, source })}"><bdi>${title ?? id}</bdi></a> ${title && html`<span class="quiet">· <code>${id}</code></span>`}</li>`,
  );
  return html`
    <details ${count <= MOST_SHOWN_OPEN && 'open'}>
      <summary>The ${counted(count, 'record')} that would go</summary>
      <ul>${items}</ul>
      ${count > first.length && html`<p>And ${formatCount(count - first.length)} more. A preview with these deletions lists them all.</p>`}
    </details>`;
}

function previewButtons({ job, canPreviewAgain }: JobView, guard: Guard): Html {
  if (!canPreviewAgain) {
    return html`<p>Its file is not kept here. To lift this guard, deliver it again on the <a href="/">Jobs page</a>.</p>`;
  }
  const preview = (way: PreviewVariant, label: string): Html =>
    postButton(withQuery(`${jobUrl(job.id)}/preview`, { way }), label);
  const mayBePart = guard === 'deletions' && job.dryRun && requestOf(job).complete;
  return html`
    <div class="actions">
      ${preview(guard, LIFTS[guard])}
      ${mayBePart && preview('partial', 'Preview as new and changed records')}
    </div>`;
}
