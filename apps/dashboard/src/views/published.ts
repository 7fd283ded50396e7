import { counted, formatBytes, formatCount } from '@accession/config';
import type { LastExport } from '@accession/jobs';
import { covers, type Scope } from '@accession/publishing';
import { type DayEntry, INDEX_KEY } from '@accession/query-api';
import { html } from 'hono/html';
import { periodsOf, SPANS, type Span } from '../reading/days.ts';
import { type Dump, dumpUrl, type Export } from '../reading/dumps.ts';
import { chart } from './chart.ts';
import type { Html, Page } from './layout.ts';
import { dayOrMonth, emptyState, timeElement } from './parts.ts';
import { sentence } from './reasons.ts';

const SPAN_NAMES: Readonly<Record<Span, string>> = { month: '30 days', year: 'A year', all: 'All' };
const FORMATS: Readonly<Record<Dump['extension'], string>> = { ttl: 'Turtle', csv: 'CSV', xml: 'MARCXML' };
const MOST_DAYS_LISTED = 7;
const MOST_SOURCES_NAMED = 3;

export interface Dumps {
  readonly exports: readonly Export[];
  readonly attempts: readonly LastExport[];
  /** The position of the feed's last change. */
  readonly head: number;
}

export function publishedPage(
  { exports, attempts, head }: Dumps,
  days: readonly DayEntry[],
  span: Span,
  open: Scope | undefined,
): Page {
  const body = html`
    <h1>Published</h1>
    <p id="audience" data-live>${whoMayRead(open, exports)}</p>
    <section id="changes" data-live>${changes(days, span)}</section>
    <div class="columns">
      <section id="dumps" data-live>
        <h2>Latest dumps</h2>
        ${attempts.map((attempt) => exportWarning(attempt, head, exports.length > 0))}
        ${exports.length > 0 ? exports.map(dumpList) : noDumps(attempts)}
      </section>
      <section id="query" data-live>
        <h2>Query API</h2>
        ${days.length > 0 ? dayList(days) : emptyState('No days yet', 'Each day’s changes are published as JSON files.')}
      </section>
    </div>`;
  return { title: 'Published', section: 'Published', body, refreshMs: 5000 };
}

function noDumps(attempts: readonly LastExport[]): Html {
  return attempts.some(({ failure }) => failure)
    ? emptyState('No dumps', 'They appear here when an export succeeds.')
    : emptyState('No dumps yet', 'They are written when a job has changed the catalogue.');
}

function exportWarning({ failure, position }: LastExport, head: number, hasDumps: boolean): Html | false {
  const isBehind = hasDumps && head > (position ?? 0);
  if (!failure)
    return (
      isBehind &&
      html`<p class="notice">The catalogue has changed since these dumps were written. They do not show that yet.</p>`
    );
  return html`
    <div class="notice bad" role="alert">
      <strong>The last export failed, ${timeElement(failure.at)}.</strong>
      ${isBehind && 'These dumps are older, and lack the latest changes.'}
      <p>${sentence(failure.reason)}</p>
    </div>`;
}

function whoMayRead(open: Scope | undefined, exports: readonly Export[]): Html {
  if (!open) return html`These files are private. <code>config/publish.yaml</code> can open them to anyone.`;
  const { sources, except, hide } = open;
  const which = sources === 'all' ? 'all sources' : sources.join(', ') || 'no source';
  const leftOut = [...except, ...hide.map((tag) => `field ${tag}`)].join(', ');
  const isBehind = exports.some(({ scope }) => !covers(open, scope));
  return html`Anyone may read the records of ${which}${leftOut && `, without ${leftOut}`}.
    ${isBehind && 'Dumps that may hold more than that are private until they have been written again.'}`;
}

function changes(days: readonly DayEntry[], current: Span): Html {
  if (days.length === 0) {
    return html`<h2>Changes per day</h2>${emptyState('No changes yet', html`<a href="/">Load a delivery</a>, and its created, updated and deleted records are counted here.`)}`;
  }
  const periods = periodsOf(days, current, new Date());
  const tabs = SPANS.map(
    (span) =>
      html`<a href="/published?span=${span}" aria-current="${String(span === current)}">${SPAN_NAMES[span]}</a>`,
  );
  return html`
    <div class="heading">
      <h2>Changes per ${periods[0]?.name.length === 7 ? 'month' : 'day'}</h2>
      <nav class="tabs" aria-label="Span of the chart">${tabs}</nav>
    </div>
    ${chart(periods)}`;
}

export function dumpList({ base, created, dumps }: Export): Html {
  const row = ({ name, extension, bytes, entities }: Dump): Html => html`
    <li>
      <div><a class="name" href="${dumpUrl(name)}">${FORMATS[extension]}</a><small><bdi>${name}</bdi></small></div>
      <div class="number">${counted(entities, 'record')}<small>${formatBytes(bytes)}</small></div>
    </li>`;
  return html`
    <ul class="card rows files">${dumps.map(row)}</ul>
    <p><small>Made ${timeElement(created)}. For a link that always gives the latest, put <code>latest</code> in place of the
      digits. <a href="${dumpUrl(`${base}-dcat.ttl`)}">Description in DCAT</a></small></p>`;
}

function dayList(days: readonly DayEntry[]): Html {
  const row = ({ day, 'total-events': events, partial, sources }: DayEntry): Html => {
    const named = sources.slice(0, MOST_SOURCES_NAMED).map(({ source_id }) => source_id);
    const more = sources.length > named.length ? ` and ${formatCount(sources.length - named.length)} more` : '';
    return html`
      <li>
        <div><a class="name" href="/collected/${day}/events.json">${dayOrMonth(day)}</a><small>${named.join(', ')}${more}</small></div>
        <div class="number">${counted(events, 'event')}${partial && html`<small>so far</small>`}</div>
      </li>`;
  };
  const latest = days.filter((entry) => entry['total-events'] > 0).slice(-MOST_DAYS_LISTED);
  return html`
    <ul class="card rows files">${latest.reverse().map(row)}</ul>
    <p><small>The latest days with events, in UTC. <a href="/${INDEX_KEY}">${INDEX_KEY}</a> lists every day and source.</small></p>`;
}
