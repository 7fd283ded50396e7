import { html } from 'hono/html';
import type { Page } from './layout.ts';
import { sentence } from './words.ts';

export function problemPage(status: number, reason: string, isForStaff: boolean): Page {
  const title = status === 404 ? 'Not found' : status >= 500 ? 'Something went wrong' : 'That cannot be done';
  const body = html`
    <div class="card question">
      <h1>${title}</h1>
      <p>${sentence(reason)}.</p>
      <div class="actions"><a class="button" href="/">Go to the ${isForStaff ? 'jobs' : 'front page'}</a></div>
    </div>`;
  return { title, section: isForStaff ? 'other' : undefined, body };
}
