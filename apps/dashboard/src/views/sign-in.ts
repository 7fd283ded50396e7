import { html } from 'hono/html';
import type { Page } from './layout.ts';
import { sentence } from './words.ts';

export function signInPage({ next, fault }: { readonly next: string; readonly fault?: string }): Page {
  const body = html`
    <form class="card question" method="post" action="/sign-in">
      <h1>Sign in</h1>
      ${fault && html`<p class="notice bad" role="alert">${sentence(fault)}.</p>`}
      <input type="hidden" name="next" value="${next}">
      <label class="field">Token
        <input type="password" name="token" autocomplete="current-password" required autofocus>
        <small>Whoever runs this server has it, as <code>ACCESSION_TOKEN</code>.</small>
      </label>
      <div class="actions"><button class="primary">Sign in</button></div>
    </form>`;
  return { title: 'Sign in', body };
}
