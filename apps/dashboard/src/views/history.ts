import { counted } from '@accession/config';
import { differenceOf } from '@accession/history';
import { CATALOGUE, describePosition } from '@accession/jobs';
import { html } from 'hono/html';
import type { HistoryLine, RecordHistory, Step } from '../reading/record-history.ts';
import { DELIMITER, differenceList } from './fields.ts';
import { statusMark } from './job-status.ts';
import type { Html, Page } from './layout.ts';
import { heldUrl, jobUrl, recordUrl, withQuery } from './links.ts';
import { remarksOn, titleOf } from './outcome-list.ts';
import { definitionList, emptyState, timeElement } from './parts.ts';

export function historyPage(
  record: string,
  source: string | undefined,
  histories: readonly RecordHistory[] | undefined,
): Page {
  const body = html`
    <h1>Record history</h1>
    <form class="search" role="search" action="/history">
      <label class="field">A record’s id, 001 or IRI
        <input type="search" name="record" value="${record}" required spellcheck="false">
      </label>
      <button class="primary">Find</button>
    </form>
    ${histories ? timelines(record, histories) : emptyState('Follow one record', 'See each job that touched it, and what each one changed.')}
    ${record && source && html`<p><a href="${withQuery('/history', { record })}">Show all records with this id, of any source</a></p>`}`;
  return { title: record ? `History of ${record}` : 'Record history', section: 'Record history', body };
}

function timelines(record: string, histories: readonly RecordHistory[]): Html {
  if (histories.length === 0) {
    return emptyState(
      `No job has touched “${record}”`,
      html`Give the whole id, 001 or IRI, as it is in the record. Previews leave no history. For a title or an ISBN,
        <a href="${withQuery('/search', { q: record })}">search the held records</a>.`,
    );
  }
  return html`
    ${histories.length > 1 && html`<p class="notice">${counted(histories.length, 'different record')} have this id. Each has its own history below.</p>`}
    ${histories.map(timeline)}`;
}

function timeline({ source, id, lines, earlier, lastChange }: RecordHistory): Html {
  const { row } = lastChange ?? lines[0] ?? {};
  const format = lastChange?.job?.target === CATALOGUE && row?.status !== 'deleted' && row?.format;
  return html`
    <section class="record-history">
      <h2><bdi>${row && titleOf(row)}</bdi></h2>
      ${definitionList({
        Source: html`<bdi>${source}</bdi>`,
        Id: html`<code>${id}</code>`,
        'Last change': lastChange
          ? html`${statusMark(lastChange.row.status)} ${timeElement(lastChange.committedAt)}, by ${jobOf(lastChange)}`
          : 'None: it has never been loaded',
        Now: format && html`<a href="${heldUrl({ source, format, id })}">The held record</a>`,
      })}
      <ol class="timeline">${lines.map(historyLine)}</ol>
      ${earlier > 0 && html`<p class="quiet">And ${counted(earlier, 'earlier outcome')}, which <code>accession trace</code> shows.</p>`}
    </section>`;
}

function jobOf({ job, jobId }: Step): Html {
  return job ? html`<a href="${jobUrl(jobId)}"><bdi>${job.name}</bdi></a>` : html`job ${jobId}`;
}

function historyLine(step: HistoryLine): Html {
  const { jobId, job, committedAt, row, times, since } = step;
  const difference = differenceOf(row, DELIMITER);
  const title = html`<bdi>${titleOf(row)}</bdi>`;
  return html`
    <li>
      <div>${statusMark(row.status)}<small>${timeElement(committedAt)}</small></div>
      <div>
        ${job ? html`<a class="name" href="${recordUrl(jobId, row.sequence)}">${title}</a>` : title}
        <small>${jobOf(step)}${job?.origin.kind === 'delivery' && ` · ${describePosition(null, row.position)}`}</small>
        ${remarksOn(row).map((remark) => html`<p class="remark">${remark}</p>`)}
        ${times > 1 && html`<p class="remark">Skipped ${counted(times, 'time')} in a row, since ${timeElement(since)}.</p>`}
        ${difference && differenceList(row, difference)}
      </div>
    </li>`;
}
