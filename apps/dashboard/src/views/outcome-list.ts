import { formatCount } from '@accession/config';
import { describePosition, isFinished, type Job, type Outcome, type Status } from '@accession/jobs';
import { html } from 'hono/html';
import type { OutcomeList } from '../reading/outcomes.ts';
import { statusesOf, statusMark } from './job-status.ts';
import type { Html } from './layout.ts';
import { jobUrl, recordUrl, withQuery } from './links.ts';
import { emptyState } from './parts.ts';
import { sentence } from './reasons.ts';

/** A job's records. The filter and the table are renewed apart, so a full page stays still while the counts move. */
export function outcomeList(job: Job, list: OutcomeList): Html {
  return html`
    <nav id="filter" class="tabs" aria-label="Records by status" data-live>${job.counts.read > 0 && filter(job, list)}</nav>
    <section id="records" aria-label="Records" data-live>
      ${list.outcomes.length > 0 ? table(job, list) : job.counts.read > 0 && noRecords(job)}
      ${pager(job, list)}
    </section>`;
}

export function titleOf({ title, id, position }: Outcome): string {
  return title ?? id ?? (position.wholeEntry ? 'Unreadable entry' : 'Unreadable record');
}

/** Why it went as it did, and what else is worth knowing. */
export function remarksOn({ reason, notes }: Outcome): string[] {
  return [...(reason === null ? [] : [reason]), ...notes.map(({ text }) => text)].map(sentence);
}

function filter(job: Job, { status: current }: OutcomeList): Html {
  const tab = (status: Status | undefined, label: Html | string): Html =>
    html`<a href="${withQuery(jobUrl(job.id), { status })}" aria-current="${String(status === current)}">${label}</a>`;
  return html`${tab(undefined, 'All')}${statusesOf(job).map((status) => tab(status, statusMark(status, job.counts[status])))}`;
}

function table(job: Job, { outcomes }: OutcomeList): Html {
  const row = (outcome: Outcome): Html => html`
    <tr>
      <td class="number quiet">${formatCount(outcome.sequence)}</td>
      <td>${statusMark(outcome.status)}</td>
      <td>
        <a href="${recordUrl(job.id, outcome.sequence)}"><bdi>${titleOf(outcome)}</bdi></a>
        ${remarksOn(outcome).map((remark) => html`<p class="remark">${remark}</p>`)}
      </td>
      <td><code>${outcome.id}</code></td>
      <td><small>${job.origin.kind !== 'undo' && describePosition(null, outcome.position)}</small></td>
    </tr>`;
  return html`
    <table class="card records">
      <thead><tr><th class="number">No.</th><th>Outcome</th><th>Record</th><th>Id</th><th>${job.origin.kind !== 'undo' && 'Position'}</th></tr></thead>
      <tbody>${outcomes.map(row)}</tbody>
    </table>`;
}

function noRecords(job: Job): Html {
  const advice = html`<a href="${jobUrl(job.id)}">Show all of the job’s records</a>`;
  return emptyState(isFinished(job) ? 'No such records' : 'No such records so far', advice);
}

function pager(job: Job, { status, after, next, limit }: OutcomeList): Html {
  const link = (label: string, where: { after: number } | { until: number }): Html =>
    html`<a class="button" id="page-${label}" href="${withQuery(jobUrl(job.id), { status, ...where })}">${label}</a>`;
  // Only where every record is listed can a page's start be reckoned.
  const last = status ? 0 : Math.floor((job.counts.read - 1) / limit) * limit;
  return html`
    <p class="pager">
      ${after > 0 && link('First', { after: 0 })}
      ${after > 0 && link('Previous', { until: after })}
      ${next !== null && link('Next', { after: next })}
      ${next !== null && last > next && link('Last', { after: last })}
    </p>`;
}
