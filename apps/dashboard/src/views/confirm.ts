import { counted } from '@accession/config';
import { whyNotUndoable } from '@accession/decisions';
import { effectCount, isFinished } from '@accession/jobs';
import { html } from 'hono/html';
import type { NamedJob, UndoState } from '../reading/jobs.ts';
import { Refusal } from '../refusal.ts';
import type { Html, Page } from './layout.ts';
import { jobUrl } from './links.ts';
import { definitionList, timeElement } from './parts.ts';

export function undoPage(job: NamedJob, undone: UndoState): Page {
  const obstacle = undone === 'wholly' ? 'it has been undone already' : whyNotUndoable(job);
  if (obstacle) throw new Refusal(409, `the job cannot be undone: ${obstacle}`);
  if (effectCount(job) === 0)
    return confirmation(
      job,
      'Undo',
      html`<p>No record changes, but earlier jobs of its source can then be undone.</p>`,
    );
  const { created, updated, deleted } = job.counts;
  const consequences = html`
    <ul>
      ${created > 0 && html`<li>${counted(created, 'record')} that it created will be deleted.</li>`}
      ${updated > 0 && html`<li>${counted(updated, 'record')} that it updated will be as before.</li>`}
      ${deleted > 0 && html`<li>${counted(deleted, 'record')} that it deleted will come back.</li>`}
    </ul>
    ${undone !== 'not' && html`<p>An earlier undo has taken back some of these already.</p>`}
    <p>A record that has changed since is left alone, and reported. The undo is a job of its own, and can be undone too.</p>`;
  return confirmation(job, 'Undo', consequences);
}

export function abortPage(job: NamedJob): Page {
  if (isFinished(job)) throw new Refusal(409, 'the job cannot be aborted: it has ended already');
  return confirmation(job, 'Abort', html`<p>${whatAbortDoes(job)}</p>`);
}

function whatAbortDoes({ dryRun, state, origin }: NamedJob): string {
  if (dryRun) return 'The preview stops. It has changed nothing.';
  if (state === 'QUEUEING') return 'The reading stops. Nothing has been loaded yet.';
  if (origin.kind === 'undo') return 'What it has taken back stays so, and the rest can be undone later.';
  if (origin.kind === 'reapply' || origin.kind === 'removal')
    return 'What it has changed stays so, and the source’s other records stay as they are.';
  return 'What it has loaded stays, and the other records are skipped.';
}

function confirmation(job: NamedJob, verb: 'Undo' | 'Abort', consequences: Html): Page {
  const body = html`
    <form class="card question" method="post" action="${jobUrl(job.id)}/${verb.toLowerCase()}">
      <h1>${verb} <bdi>${job.name}</bdi>?</h1>
      ${definitionList({ Source: html`<bdi>${job.source}</bdi>`, Started: timeElement(job.createdAt) })}
      ${consequences}
      <div class="actions">
        <button class="primary">${verb} the job</button>
        <a class="button" href="${jobUrl(job.id)}">Go back</a>
      </div>
    </form>`;
  return { title: `${verb} ${job.name}?`, section: 'Jobs', body };
}
