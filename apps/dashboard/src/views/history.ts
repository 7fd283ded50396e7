import { counted } from '@accession/config';
import { differenceOf } from '@accession/history';
import { CATALOGUE, describePosition } from '@accession/jobs';
import { html } from 'hono/html';
import type { Life, Stretch } from '../reading/lives.ts';
import type { Step } from '../reading/records.ts';
import { DELIMITER, differenceList } from './fields.ts';
import { emptyState, facts, type Html, type Page } from './layout.ts';
import { heldUrl, jobUrl, recordUrl, withQuery } from './links.ts';
import { remarksOn, titleOf } from './outcome-list.ts';
import { statusMark } from './outcomes.ts';
import { moment } from './words.ts';

export function historyPage(record: string, source: string | undefined, lives: readonly Life[] | undefined): Page {
  const body = html`
    <h1>Record history</h1>
    <form class="search" role="search" action="/history">
      <label class="field">A record’s id, 001 or IRI
        <input type="search" name="record" value="${record}" required spellcheck="false">
      </label>
      <button class="primary">Find</button>
    </form>
    ${lives ? found(record, lives) : emptyState('Follow one record', 'See each job that touched it, and what each one changed.')}
    ${record && source && html`<p><a href="${withQuery('/history', { record })}">Show all records with this id, of any source</a></p>`}`;
  return { title: record ? `History of ${record}` : 'Record history', section: 'Record history', body };
}

function found(record: string, lives: readonly Life[]): Html {
  if (lives.length === 0) {
    return emptyState(
      `No job has touched “${record}”`,
      html`Give the whole id, 001 or IRI, as it is in the record. Previews leave no history. For a title or an ISBN,
        <a href="${withQuery('/search', { q: record })}">search the held records</a>.`,
    );
  }
  return html`
    ${lives.length > 1 && html`<p class="notice">${counted(lives.length, 'different record')} have this id. Each has its own history below.</p>`}
    ${lives.map(timeline)}`;
}

function timeline({ source, id, stretches, earlier, lastChange }: Life): Html {
  const { row } = lastChange ?? stretches[0] ?? {};
  const format = lastChange?.job?.target === CATALOGUE && row?.status !== 'deleted' && row?.format;
  return html`
    <section class="life">
      <h2><bdi>${row && titleOf(row)}</bdi></h2>
      ${facts({
        Source: html`<bdi>${source}</bdi>`,
        Id: html`<code>${id}</code>`,
        'Last change': lastChange
          ? html`${statusMark(lastChange.row.status)} ${moment(lastChange.committedAt)}, by ${jobOf(lastChange)}`
          : 'None: it has never been loaded',
        Now: format && html`<a href="${heldUrl({ source, format, id })}">The held record</a>`,
      })}
      <ol class="timeline">${stretches.map(stretch)}</ol>
      ${earlier > 0 && html`<p class="quiet">And ${counted(earlier, 'earlier outcome')}, which <code>accession trace</code> shows.</p>`}
    </section>`;
}

function jobOf({ job, jobId }: Step): Html {
  return job ? html`<a href="${jobUrl(jobId)}"><bdi>${job.name}</bdi></a>` : html`job ${jobId}`;
}

function stretch(step: Stretch): Html {
  const { jobId, job, committedAt, row, times, since } = step;
  const difference = differenceOf(row, DELIMITER);
  const title = html`<bdi>${titleOf(row)}</bdi>`;
  return html`
    <li>
      <div>${statusMark(row.status)}<small>${moment(committedAt)}</small></div>
      <div>
        ${job ? html`<a class="name" href="${recordUrl(jobId, row.sequence)}">${title}</a>` : title}
        <small>${jobOf(step)}${job?.origin.kind === 'delivery' && ` · ${describePosition(null, row.position)}`}</small>
        ${remarksOn(row).map((remark) => html`<p class="remark">${remark}</p>`)}
        ${times > 1 && html`<p class="remark">Skipped ${counted(times, 'time')} in a row, since ${moment(since)}.</p>`}
        ${difference && differenceList(row, difference)}
      </div>
    </li>`;
}
