import { html } from 'hono/html';
import type { UploadProgress } from '../reading/uploads.ts';
import type { Html, Page } from './layout.ts';
import { jobUrl, uploadUrl } from './links.ts';
import { timeElement } from './parts.ts';
import { sentence } from './reasons.ts';

const PATIENCE_MS = 15_000;

/** For an upload that has no job of its own, or none yet. */
export function uploadPage(progress: UploadProgress): Page {
  const { name } = progress.upload;
  const body = html`
    <div id="upload" class="card question" data-live>
      <h1><bdi>${name}</bdi></h1>
      ${uploadStatus(progress)}
    </div>`;
  return { title: name, section: 'Jobs', body, refreshMs: progress.state === 'waiting' ? 300 : 0 };
}

function uploadStatus(progress: UploadProgress): Html {
  const { id, createdAt } = progress.upload;
  if (progress.state === 'refused') return html`<p class="notice bad">${sentence(progress.reason)}</p>`;
  if (progress.state === 'waiting') {
    const isLate = !progress.reason && Date.now() - Date.parse(createdAt) > PATIENCE_MS;
    return html`
      <p><span class="state busy">Received</span></p>
      <p>The delivery is in the inbox. Its job will open here.</p>
      ${progress.reason && html`<p class="notice bad">It waits: ${progress.reason}.</p>`}
      ${isLate && html`<p class="notice">No extractor has taken it yet. One may be busy with an earlier upload, or none may be watching this inbox.</p>`}`;
  }
  return html`
    <p>The same file was loaded for this source on ${timeElement(progress.job.createdAt)}, so nothing was loaded now.</p>
    <form class="actions" method="post" action="${uploadUrl(id)}/load">
      <a class="button primary" href="${jobUrl(progress.job.id)}">See that job</a>
      <button>Load it again</button>
    </form>`;
}
