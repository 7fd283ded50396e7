import { counted } from '@accession/config';
import { isFinished, type LeftInInbox, type Repeat, shortId } from '@accession/jobs';
import type { SourceProblem } from '@accession/sources';
import { html } from 'hono/html';
import { type JobList, type JobQuery, type ListedJob, STATE_FILTERS } from '../reading/jobs.ts';
import type { KnownSource } from '../reading/sources.ts';
import { deliveryForm } from './delivery-form.ts';
import { outcomeBar, progressOf, stateMark, statusesOf, statusMark } from './job-status.ts';
import type { Html, Page } from './layout.ts';
import { jobUrl, sourceUrl, withQuery } from './links.ts';
import { emptyState, timeElement } from './parts.ts';
import { sentence, withoutFlags } from './reasons.ts';

export interface JobsPageData {
  readonly list: JobList;
  readonly sources: readonly KnownSource[];
  readonly problems: readonly SourceProblem[];
  readonly left: readonly LeftInInbox[];
}

const MOST_LEFT_SHOWN = 10;

export function jobsPage({ list, sources, problems, left }: JobsPageData, mostBytes: number): Page {
  const { jobs, query } = list;
  const { source } = query;
  const body = html`
    <div class="jobs-page">
      <h1>Jobs${source && html` <span class="quiet">of <bdi>${source}</bdi></span>`}
        ${isFiltered(query) && html`<a href="/">Show all</a>`}</h1>
      ${deliveryForm(sources, source, mostBytes)}
      <div>
        ${filterForm(query, sources)}
        <section id="jobs" aria-label="Jobs" data-live>
          ${problems.map(problemNotice)}
          ${left.length > 0 && leftFiles(left)}
          ${jobs.length + list.repeats.length > 0 ? html`<ol class="card rows">${rows(list)}</ol>` : noJobs(list)}
          ${pager(list)}
        </section>
      </div>
    </div>`;
  return { title: 'Jobs', section: 'Jobs', body, refreshMs: jobs.every(isFinished) ? 3000 : 1000 };
}

function isFiltered(query: JobQuery): boolean {
  return Object.values(query).some(Boolean);
}

/** `live.js` fills in the reader's time zone. */
function filterForm({ source, state, from, to }: JobQuery, sources: readonly KnownSource[]): Html {
  const options = (names: readonly string[], chosen: string | undefined): Html[] =>
    [...new Set([...names, chosen ?? ''])]
      .filter(Boolean)
      .map((name) => html`<option value="${name}" ${name === chosen && 'selected'}>${name}</option>`);
  const names = sources.map(({ name }) => name);
  return html`
    <details class="filters" ${(state || from || to) && 'open'}>
      <summary>Filter the jobs</summary>
      <form action="/" autocomplete="off">
        <label class="field">Delivered by <select name="source"><option value="">anyone</option>${options(names, source)}</select></label>
        <label class="field">State <select name="state"><option value="">any</option>${options(Object.keys(STATE_FILTERS), state)}</select></label>
        <label class="field">From <input type="date" name="from" value="${from}" max="9999-12-31"></label>
        <label class="field">To <input type="date" name="to" value="${to}" max="9999-12-31"></label>
        <input type="hidden" name="zone">
        <button>Filter</button>
      </form>
    </details>`;
}

function problemNotice({ source, problem }: SourceProblem): Html {
  return html`<p class="notice bad"><a href="${sourceUrl(source)}"><bdi>${source}</bdi></a>: ${withoutFlags(problem)}.</p>`;
}

function leftFiles(left: readonly LeftInInbox[]): Html {
  const shown = left.slice(0, MOST_LEFT_SHOWN);
  return html`
    <div class="notice bad">
      <strong>${counted(left.length, 'file')} in the inbox cannot be loaded</strong>
      ${shown.map(({ path, reason }) => html`<p><code><bdi>inbox/${path}</bdi></code><br>${sentence(reason)}</p>`)}
      ${left.length > shown.length && html`<p>The others are listed here once these are mended, moved or removed.</p>`}
    </div>`;
}

/** Each repeat stands above the newest job that came before it. */
function rows({ jobs, repeats }: JobList): Html[] {
  const left = [...repeats];
  const listed = jobs.flatMap((job) => {
    const older = left.findIndex(({ at }) => at < job.createdAt);
    return [...left.splice(0, older < 0 ? left.length : older).map(repeatRow), jobRow(job)];
  });
  return [...listed, ...left.map(repeatRow)];
}

function repeatRow({ name, source, job, at }: Repeat): Html {
  return html`
    <li class="job">
      <div>
        <bdi class="name">${name}</bdi>
        <small><a href="${withQuery('/', { source })}"><bdi>${source}</bdi></a> · ${timeElement(at)}</small>
      </div>
      <p class="quiet">A repeat of <a href="${jobUrl(job)}">job ${shortId(job)}</a>, so nothing was loaded.</p>
    </li>`;
}

function jobRow(job: ListedJob): Html {
  const progress = progressOf(job);
  return html`
    <li class="job">
      <div>
        <a class="name" href="${jobUrl(job.id)}"><bdi>${job.name}</bdi></a>
        <small><a href="${withQuery('/', { source: job.source })}"><bdi>${job.source}</bdi></a> · ${timeElement(job.createdAt)}</small>
      </div>
      <div>
        ${(job.counts.read > 0 || !isFinished(job)) && outcomeBar(job, job.undone)}
        <p class="counts">
          ${progress && html`<span>${progress}</span>`}
          ${statusesOf(job).map((status) => statusMark(status, job.counts[status]))}
        </p>
        ${job.error && html`<small class="brief">${sentence(job.error.message)}</small>`}
      </div>
      ${stateMark(job, job.undone)}
    </li>`;
}

function noJobs({ query, page }: JobList): Html {
  if (isFiltered(query) || page > 1) return emptyState('No jobs here', html`<a href="/">Show the latest jobs</a>`);
  return emptyState(
    'No jobs yet',
    html`Drop a delivery on this page, and preview what it would do. A file that is put in the data folder’s
      <code>inbox/</code> is loaded too, and shows up here.`,
  );
}

function pager({ query, page, hasMore }: JobList): Html {
  return html`
    <p class="pager">
      ${page > 1 && html`<a class="button" href="${withQuery('/', { ...query, page: page - 1 })}">Newer</a>`}
      ${hasMore && html`<a class="button" href="${withQuery('/', { ...query, page: page + 1 })}">Older</a>`}
    </p>`;
}
