import { isFinished, type Repeat, shortId } from '@accession/jobs';
import { html } from 'hono/html';
import type { JobList, NamedJob } from '../reading/jobs.ts';
import type { SourceProblem } from '../reading/sources.ts';
import { deliveryForm } from './deliver.ts';
import { emptyState, type Html, type Page } from './layout.ts';
import { jobUrl, withQuery } from './links.ts';
import { outcomeBar, progressOf, stateMark, statusesOf, statusMark } from './outcomes.ts';
import { moment, sentence } from './words.ts';

export function jobsPage(list: JobList, problems: readonly SourceProblem[], mostBytes: number): Page {
  const { jobs, source } = list;
  const sources = [...new Set(jobs.map((job) => job.source))].sort();
  const body = html`
    <div class="desk">
      <h1>Jobs${source && html` <span class="quiet">of <bdi>${source}</bdi></span> <a href="/">Show all</a>`}</h1>
      ${deliveryForm(sources, mostBytes)}
      <section id="jobs" aria-label="Jobs" data-live>
        ${problems.map(({ source, problem }) => html`<p class="notice bad"><bdi>${source}</bdi>: ${problem}.</p>`)}
        ${jobs.length > 0 ? html`<ol class="card rows">${rows(list)}</ol>` : noJobs(list)}
        ${pager(list)}
      </section>
    </div>`;
  return { title: 'Jobs', section: 'Jobs', body, refreshMs: jobs.every(isFinished) ? 3000 : 1000 };
}

/** Each repeat stands above the newest job that came before it. */
function rows({ jobs, repeats }: JobList): Html[] {
  const left = [...repeats];
  return jobs.flatMap((job) => {
    const older = left.findIndex(({ at }) => at < job.createdAt);
    return [...left.splice(0, older < 0 ? left.length : older).map(repeatRow), jobRow(job)];
  });
}

function repeatRow({ name, source, job, at }: Repeat): Html {
  return html`
    <li class="job">
      <div>
        <bdi class="name">${name}</bdi>
        <small><a href="${withQuery('/', { source })}"><bdi>${source}</bdi></a> · ${moment(at)}</small>
      </div>
      <p class="quiet">A repeat of <a href="${jobUrl(job)}">job ${shortId(job)}</a>, so nothing was loaded.</p>
    </li>`;
}

function jobRow(job: NamedJob): Html {
  const progress = progressOf(job);
  return html`
    <li class="job">
      <div>
        <a class="name" href="${jobUrl(job.id)}"><bdi>${job.name}</bdi></a>
        <small><a href="${withQuery('/', { source: job.source })}"><bdi>${job.source}</bdi></a> · ${moment(job.createdAt)}</small>
      </div>
      <div>
        ${(job.counts.read > 0 || !isFinished(job)) && outcomeBar(job)}
        <p class="counts">
          ${progress && html`<span>${progress}</span>`}
          ${statusesOf(job).map((status) => statusMark(status, job.counts[status]))}
        </p>
        ${job.error && html`<small class="brief">${sentence(job.error.message)}</small>`}
      </div>
      ${stateMark(job)}
    </li>`;
}

function noJobs({ source, page }: JobList): Html {
  if (source !== undefined || page > 1) return emptyState('No jobs here', html`<a href="/">Show the latest jobs</a>`);
  return emptyState(
    'No jobs yet',
    html`Drop a delivery on this page, and preview what it would do. A file that is put in the data folder’s
      <code>inbox/</code> is loaded too, and shows up here.`,
  );
}

function pager({ source, page, hasMore }: JobList): Html {
  return html`
    <p class="pager">
      ${page > 1 && html`<a class="button" href="${withQuery('/', { source, page: page - 1 })}">Newer</a>`}
      ${hasMore && html`<a class="button" href="${withQuery('/', { source, page: page + 1 })}">Older</a>`}
    </p>`;
}
