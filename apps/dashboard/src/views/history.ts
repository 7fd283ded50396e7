import { counted } from '@accession/config';
import { differenceOf } from '@accession/history';
import { describePosition } from '@accession/jobs';
import { html } from 'hono/html';
import type { History, Step } from '../reading/records.ts';
import { differenceList } from './fields.ts';
import { emptyState, type Html, type Page } from './layout.ts';
import { jobUrl, recordUrl } from './links.ts';
import { remarksOn, titleOf } from './outcome-list.ts';
import { statusMark } from './outcomes.ts';
import { moment } from './words.ts';

export function historyPage(record: string, history: History | undefined): Page {
  const body = html`
    <h1>Record history</h1>
    <form class="search" role="search" action="/history">
      <label class="field">A record’s id, 001 or IRI
        <input type="search" name="record" value="${record}" required spellcheck="false">
      </label>
      <button class="primary">Find</button>
    </form>
    ${history ? timeline(record, history) : emptyState('Follow one record', 'See each job that touched it, and what each one changed.')}`;
  return { title: record ? `History of ${record}` : 'Record history', section: 'Record history', body };
}

function timeline(record: string, { steps, earlier }: History): Html {
  if (steps.length === 0) {
    return emptyState(
      `No job has touched “${record}”`,
      'Give the whole id, 001 or IRI, as it is in the record. Previews leave no history.',
    );
  }
  return html`
    <ol class="timeline">${steps.map(step)}</ol>
    ${earlier > 0 && html`<p class="quiet">And ${counted(earlier, 'earlier outcome')}, which <code>accession trace</code> shows.</p>`}`;
}

function step({ jobId, job, source, committedAt, row }: Step): Html {
  const difference = differenceOf(row);
  const title = html`<bdi>${titleOf(row)}</bdi>`;
  return html`
    <li>
      <div>${statusMark(row.status)}<small>${moment(committedAt)}</small></div>
      <div>
        ${job ? html`<a class="name" href="${recordUrl(jobId, row.sequence)}">${title}</a>` : title}
        <small>
          <bdi>${source}</bdi> · ${job ? html`<a href="${jobUrl(jobId)}"><bdi>${job.name}</bdi></a>` : `job ${jobId}`}
          ${job?.origin.kind !== 'undo' && ` · ${describePosition(null, row.position)}`}
        </small>
        ${remarksOn(row).map((remark) => html`<p class="remark">${remark}</p>`)}
        ${difference && differenceList(row, difference)}
      </div>
    </li>`;
}
