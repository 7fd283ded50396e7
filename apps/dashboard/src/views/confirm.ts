import { counted } from '@accession/config';
import { whyNotUndoable } from '@accession/decisions';
import { isFinished } from '@accession/jobs';
import { html } from 'hono/html';
import type { NamedJob } from '../reading/jobs.ts';
import { Refusal } from '../refusal.ts';
import type { Html, Page } from './layout.ts';
import { jobUrl } from './links.ts';

export function undoPage(job: NamedJob): Page {
  const obstacle = whyNotUndoable(job);
  if (obstacle) throw new Refusal(409, `the job cannot be undone: ${obstacle}`);
  const { created, updated, deleted } = job.counts;
  const consequences = html`
    <ul>
      ${created > 0 && html`<li>${counted(created, 'record')} that it created will be deleted.</li>`}
      ${updated > 0 && html`<li>${counted(updated, 'record')} that it updated will be as before.</li>`}
      ${deleted > 0 && html`<li>${counted(deleted, 'record')} that it deleted will come back.</li>`}
    </ul>
    <p>A record that has changed since is left alone, and reported. The undo is a job of its own, and can be undone too.</p>`;
  return confirmation(job, 'Undo', consequences);
}

export function abortPage(job: NamedJob): Page {
  if (isFinished(job)) throw new Refusal(409, 'the job cannot be aborted: it has ended already');
  return confirmation(job, 'Abort', html`<p>What it has loaded stays, and the other records are skipped.</p>`);
}

function confirmation(job: NamedJob, verb: 'Undo' | 'Abort', consequences: Html): Page {
  const body = html`
    <form class="card question" method="post" action="${jobUrl(job.id)}/${verb.toLowerCase()}">
      <h1>${verb} <bdi>${job.name}</bdi>?</h1>
      ${consequences}
      <div class="actions">
        <button class="primary">${verb} the job</button>
        <a class="button" href="${jobUrl(job.id)}">Go back</a>
      </div>
    </form>`;
  return { title: `${verb} ${job.name}?`, section: 'Jobs', body };
}
