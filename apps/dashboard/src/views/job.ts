import { counted } from '@accession/config';
import { whyNotUndoable } from '@accession/decisions';
import {
  type Guard,
  isFinished,
  isForCatalogue,
  isQueueing,
  type Job,
  requestOf,
  shortId,
  undoneBy,
} from '@accession/jobs';
import { html } from 'hono/html';
import type { JobView } from '../reading/job-view.ts';
import { hasChangeFiles } from '../reading/jobs.ts';
import type { OutcomeList } from '../reading/outcomes.ts';
import { guardNotices } from './guard-notices.ts';
import { jobNotices } from './job-notices.ts';
import { outcomeBar, progressOf, stateMark, stateWord } from './job-status.ts';
import type { Html, Page } from './layout.ts';
import { jobUrl, uploadUrl, withQuery } from './links.ts';
import { outcomeList } from './outcome-list.ts';
import { definitionList, postButton, timeElement } from './parts.ts';
import { ruleList } from './rules.ts';

const ALLOWED: Readonly<Record<Guard, string>> = {
  conflicts: 'other works under held ids',
  stale: 'older versions',
  deletions: 'any number of deletions',
};

export function jobPage(view: JobView, list: OutcomeList): Page {
  const { job, undone } = view;
  const body = html`
    <p class="crumbs"><a href="/">Jobs</a></p>
    <div id="summary" data-live>
      <div class="heading">
        <h1><bdi>${job.name}</bdi></h1>
        ${stateMark(job, undone)}
        <div class="actions">${actions(view)}</div>
      </div>
      ${jobDetails(job)}
      ${guardNotices(view)}
      ${jobNotices(view)}
      ${(job.counts.read > 0 || !isFinished(job)) && html`<p class="total">${total(job)}</p>${outcomeBar(job, undone)}`}
      ${ruleList(job)}
    </div>
    ${outcomeList(job, list)}`;
  // A job that is aborted just as its reading ends still gets an outcome for each record.
  const refreshMs = !isFinished(job) ? 500 : isQueueing(job) || undone === 'under way' ? 3000 : 0;
  return { title: `${stateWord(job, undone)}: ${job.name}`, section: 'Jobs', body, refreshMs };
}

function total(job: Job): string {
  if (job.state === 'QUEUEING') return `Reading and checking the delivery: ${progressOf(job)}`;
  const records = counted(job.counts.read, 'record');
  return progressOf(job) ?? (job.dryRun ? `What would become of ${records}` : records);
}

function jobDetails(job: Job): Html {
  const { replace, allow, encoding, profile } = requestOf(job);
  const undone = undoneBy(job);
  const choices = [replace && 'replace RDF records whole', encoding, job.priority === 'prio' && 'ahead of other jobs'];
  return definitionList({
    Source: html`<a href="${withQuery('/', { source: job.source })}"><bdi>${job.source}</bdi></a>`,
    Started: timeElement(job.createdAt),
    'It holds': whatItHolds(job),
    Allows: allow.map((guard) => ALLOWED[guard]).join(', '),
    Choices: choices.filter(Boolean).join(', '),
    Profile: profile?.name,
    Target: !isForCatalogue(job) && job.target,
    Undoes: undone && html`<a href="${jobUrl(undone)}">job ${shortId(undone)}</a>`,
    Job: html`<code>${shortId(job.id)}</code>`,
  });
}

/** In the words of the form. */
function whatItHolds({ origin, operation }: Job): string | undefined {
  if (origin.kind !== 'delivery') return undefined;
  const list = origin.listedIds ? `${counted(origin.listedIds, 'id')} to delete` : undefined;
  if (origin.complete) {
    const all = `All of the source’s records${origin.profile?.complete ? ', as its profile says' : ''}`;
    return list ? `${all}, and a list of ${list}` : all;
  }
  if (list) return `A list of ${list}`;
  return operation === 'UPSERT' ? undefined : `Records to ${operation.toLowerCase()}`;
}

function actions(view: JobView): Html {
  const { job, undone, hasRejectsFile } = view;
  const url = jobUrl(job.id);
  if (!isFinished(job)) return html`${job.state !== 'ABORT' && html`<a class="button" href="${url}/abort">Abort…</a>`}`;
  const mayUndo = (undone === 'not' || undone === 'partly') && !whyNotUndoable(job);
  return html`
    ${hasRejectsFile && html`<a class="button" href="/api${url}/rejects">Download rejects</a>`}
    ${hasChangeFiles(job) && changesMenu(url)}
    ${mayUndo && html`<a class="button" href="${url}/undo">Undo…</a>`}
    ${job.dryRun && job.state === 'DONE' && previewAction(view)}`;
}

function previewAction({ job, canLoad, successor, waitingLoad }: JobView): Html | undefined {
  if (!canLoad || waitingLoad) return undefined;
  if (!successor && job.origin.kind === 'reapply')
    return postButton(`${jobUrl(job.id)}/reapply`, 'Reapply now', 'primary');
  if (!successor) return postButton(`${uploadUrl(job.id)}/load`, 'Load this delivery', 'primary');
  const needsNoNewPreview =
    successor.dryRun || !isFinished(successor) || (successor.state === 'DONE' && successor.undone === 'not');
  return needsNoNewPreview ? undefined : postButton(`${jobUrl(job.id)}/preview`, 'Preview again', 'primary');
}

function changesMenu(url: string): Html {
  return html`
    <details class="menu">
      <summary class="button">Download changes</summary>
      <div class="card">
        <a href="/api${url}/changes">MARC as ISO 2709</a>
        <a href="/api${url}/changes?marc=marcxml">MARC as MARCXML</a>
        <small>A zip of the created, updated and deleted records. RDF comes as N-Triples in both.</small>
      </div>
    </details>`;
}
