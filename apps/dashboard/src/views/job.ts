import { counted } from '@accession/config';
import { type howUndone, whyNotUndoable } from '@accession/decisions';
import {
  describeNotes,
  describeSkips,
  entriesOf,
  GUARDS,
  isFinished,
  isForCatalogue,
  isQueueing,
  type Job,
  type Repeat,
  requestOf,
  shortId,
  undoneBy,
} from '@accession/jobs';
import type { Upload } from '@accession/uploads';
import { html } from 'hono/html';
import { hasChangeFiles, type NamedJob } from '../reading/jobs.ts';
import type { OutcomeList } from '../reading/records.ts';
import { facts, type Html, type Page } from './layout.ts';
import { jobUrl, withQuery } from './links.ts';
import { outcomeList } from './outcome-list.ts';
import { outcomeBar, progressOf, stateMark, stateWord } from './outcomes.ts';
import { ruleList } from './rules.ts';
import { moment, sentence } from './words.ts';

export interface JobView {
  readonly job: NamedJob;
  readonly undone: ReturnType<typeof howUndone>;
  readonly repeats: readonly Repeat[];
  /** For a preview, its upload, for as long as that is kept. */
  readonly previewed: Upload | undefined;
  /** The upload that has loaded it since. */
  readonly loaded: Upload | undefined;
}

const MOST_IGNORED_SHOWN = 10;

export function jobPage(view: JobView, list: OutcomeList): Page {
  const { job } = view;
  const body = html`
    <p class="crumbs"><a href="/">Jobs</a></p>
    <div id="summary" data-live>
      <div class="heading">
        <h1><bdi>${job.name}</bdi></h1>
        ${stateMark(job)}
        <div class="actions">${actions(view)}</div>
      </div>
      ${jobFacts(job)}
      ${notices(view)}
      ${(job.counts.read > 0 || !isFinished(job)) && html`<p class="total">${total(job)}</p>${outcomeBar(job)}`}
      ${ruleList(job)}
    </div>
    ${outcomeList(job, list)}`;
  // A job that is aborted while it is being read still gets an outcome for each record.
  const refreshMs = !isFinished(job) ? 500 : isQueueing(job) ? 3000 : 0;
  return { title: `${stateWord(job)}: ${job.name}`, section: 'Jobs', body, refreshMs };
}

function total(job: Job): string {
  if (job.state === 'QUEUEING') return 'Reading and checking the delivery…';
  const progress = progressOf(job);
  if (progress) return `${progress} records`;
  return job.dryRun ? `What would become of ${counted(job.counts.read, 'record')}` : counted(job.counts.read, 'record');
}

function jobFacts(job: Job): Html {
  const { complete, replace, allow, encoding, profile } = requestOf(job);
  const undone = undoneBy(job);
  const choices = [
    job.operation !== 'UPSERT' && job.operation.toLowerCase(),
    complete && 'complete',
    replace && 'replace',
    allow.length === GUARDS.length ? 'force' : allow.length > 0 && `allow ${allow.join(' and ')}`,
    encoding,
    job.priority === 'prio' && 'prio',
  ];
  return facts({
    Source: html`<a href="${withQuery('/', { source: job.source })}"><bdi>${job.source}</bdi></a>`,
    Started: moment(job.createdAt),
    Choices: choices.filter(Boolean).join(', '),
    Profile: profile?.name,
    Target: !isForCatalogue(job) && job.target,
    Undoes: undone && html`<a href="${jobUrl(undone)}">job ${shortId(undone)}</a>`,
    Job: html`<code>${shortId(job.id)}</code>`,
  });
}

function actions({ job, undone, previewed, loaded }: JobView): Html {
  const url = jobUrl(job.id);
  if (!isFinished(job)) return html`${job.state !== 'ABORT' && html`<a class="button" href="${url}/abort">Abort…</a>`}`;
  return html`
    ${job.counts.rejected > 0 && html`<a class="button" href="/api${url}/rejects">Download rejects</a>`}
    ${hasChangeFiles(job) && changesMenu(url)}
    ${undone !== 'wholly' && !whyNotUndoable(job) && html`<a class="button" href="${url}/undo">Undo…</a>`}
    ${
      job.state === 'DONE' &&
      previewed &&
      !loaded &&
      html`<form method="post" action="/uploads/${previewed.id}/load"><button class="primary">Load this delivery</button></form>`
    }`;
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

function notices({ job, undone, repeats, loaded }: JobView): Html {
  const { ignored, ignoredNames, read } = entriesOf(job);
  const named = ignoredNames.slice(0, MOST_IGNORED_SHOWN).join(', ') + (ignored > MOST_IGNORED_SHOWN ? ', …' : '');
  const remarks = [
    job.dryRun &&
      loaded &&
      html`This was a preview. <a href="/uploads/${loaded.id}">The delivery has been loaded since.</a>`,
    job.dryRun && !loaded && !job.error && 'This is a preview: the catalogue stays as it is.',
    job.state === 'ABORT' && !job.dryRun && 'What was loaded before the abort stays. The other records are skipped.',
    undone === 'wholly' && 'This job has been undone.',
    undone === 'partly' && 'This job has been partly undone. Undoing it again takes back what can be taken back now.',
    repeats[0] && html`It was last delivered again ${moment(repeats[0].at)}. That was a repeat, so nothing was loaded.`,
    describeSkips(job) && `Skipped: ${describeSkips(job)}.`,
    job.pruned && 'Its versions have been pruned, so its records show no fields and it cannot be undone.',
    read > 0 && ignored > 0 && `Ignored, with no records: ${counted(ignored, 'entry', 'entries')} (${named}).`,
    ...describeNotes(job).map((note) => `${note}.`),
  ].filter(Boolean);
  return html`
    ${job.error && html`<p class="notice bad">${sentence(job.error.message)}</p>`}
    ${remarks.length > 0 && html`<ul class="notice">${remarks.map((remark) => html`<li>${remark}</li>`)}</ul>`}`;
}
