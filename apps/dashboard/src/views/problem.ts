import { html } from 'hono/html';
import type { Exchange } from '../dashboard.ts';
import type { Page } from './layout.ts';
import { sentence } from './reasons.ts';

export function problemPage(status: number, reason: string, isForStaff: boolean, back?: string): Page {
  const title = status === 404 ? 'Not found' : status >= 500 ? 'Something went wrong' : 'That cannot be done';
  const body = html`
    <div class="card question">
      <h1>${title}</h1>
      <p>${sentence(reason)}.</p>
      <div class="actions">
        ${back && html`<a class="button primary" href="${back}">Go back</a>`}
        <a class="button" href="/">Go to the ${isForStaff ? 'jobs' : 'front page'}</a>
      </div>
    </div>`;
  return { title, section: isForStaff ? 'other' : undefined, body };
}

/** The page of ours that the reader came from. A job's question may no longer apply, so its job stands in for it. */
export function pageBefore(c: Exchange): string | undefined {
  const from = URL.parse(c.req.header('referer') ?? '');
  if (!from || from.host !== c.req.header('host') || from.pathname.startsWith('//')) return undefined;
  return from.pathname.replace(/^(\/jobs\/[^/]+)\/(undo|abort|preview|reapply)$/, '$1') + from.search;
}
