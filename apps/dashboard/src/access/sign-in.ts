import { text } from 'node:stream/consumers';
import { Hono } from 'hono';
import type { Env, Routes } from '../dashboard.ts';
import { limited } from '../limited.ts';
import { render } from '../views/layout.ts';
import { signInPage } from '../views/sign-in.ts';
import type { Credentials } from './credentials.ts';
import { isStaff, staffOnly, tooManyTries } from './gate.ts';

const MOST_FORM_BYTES = 16 * 1024;

export function signInRoutes(credentials: Credentials): Routes {
  if (!credentials.hasToken) return new Hono<Env>().get('/sign-in', staffOnly, (c) => c.redirect('/', 303));
  return new Hono<Env>()
    .get('/sign-in', (c) => {
      const next = ownPath(c.req.query('next'));
      return isStaff(c) ? c.redirect(next, 303) : render(c, signInPage({ next }));
    })
    .post('/sign-in', async (c) => {
      const body = limited(c.env.incoming, MOST_FORM_BYTES, 'the form is too large to hold a token');
      const form = new URLSearchParams(await text(body));
      const [next, token] = [ownPath(form.get('next')), form.get('token')?.trim() ?? ''];
      const verdict = credentials.judge(c, token);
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
function ownPath(path: string | null | undefined): string {
  return path && /^\/(?![/\\])[!-~]*$/.test(path) ? path : '/';
}
