import { Hono } from 'hono';
import { html } from 'hono/html';
import type { Env, Routes } from '../dashboard.ts';
import { readForm } from '../request-body.ts';
import type { Page } from '../views/layout.ts';
import { render } from '../views/layout.ts';
import { sentence } from '../views/reasons.ts';
import type { Credentials } from './credentials.ts';
import { isStaff, staffOnly, tooManyTries } from './gate.ts';

const MOST_FORM_BYTES = 16 * 1024;

export function signInRoutes(credentials: Credentials): Routes {
  if (!credentials.hasToken) return new Hono<Env>().get('/sign-in', staffOnly, (c) => c.redirect('/', 303));
  return new Hono<Env>()
    .get('/sign-in', (c) => {
      const next = pathOnThisSite(c.req.query('next'));
      return isStaff(c) ? c.redirect(next, 303) : render(c, signInPage({ next }));
    })
    .post('/sign-in', async (c) => {
      const form = await readForm(c.env.incoming, MOST_FORM_BYTES, 'the form is too large to hold a token');
      const [next, token] = [pathOnThisSite(form.get('next')), form.get('token')?.trim() ?? ''];
      const verdict = credentials.checkToken(c, token);
      if (verdict !== 'right') {
        c.status(verdict === 'wrong' ? 401 : 429);
        return render(c, signInPage({ next, fault: verdict === 'wrong' ? 'That is not the token' : tooManyTries(c) }));
      }
      await credentials.beginSession(c, token);
      return c.redirect(next, 303);
    })
    .post('/sign-out', async (c) => {
      await credentials.endSession(c);
      return c.redirect('/sign-in', 303);
    });
}

/** Browsers read `//host` and `/\host` as other sites. */
function pathOnThisSite(path: string | null | undefined): string {
  return path && /^\/(?![/\\])[!-~]*$/.test(path) ? path : '/';
}

function signInPage({ next, fault }: { readonly next: string; readonly fault?: string }): Page {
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
