import { createHmac, hash, timingSafeEqual } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { Hono, type MiddlewareHandler } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import type { Env, Routes } from '../dashboard.ts';
import { limited } from '../limited.ts';
import { Refusal } from '../refusal.ts';
import { render } from '../views/layout.ts';
import { signInPage } from '../views/sign-in.ts';

const COOKIE = 'accession-session';
const SESSION_SECONDS = 12 * 60 * 60;
const MOST_FORM_BYTES = 16 * 1024;

export function signInRoutes(token: string): Routes {
  return new Hono<Env>()
    .get('/sign-in', (c) => render(c, signInPage({ next: ownPath(c.req.query('next')), failed: false })))
    .post('/sign-in', async (c) => {
      const body = limited(c.env.incoming, MOST_FORM_BYTES, 'the form is too large to hold a token');
      const form = new URLSearchParams(await text(body));
      const next = ownPath(form.get('next'));
      if (!isSame(form.get('token')?.trim() ?? '', token)) {
        c.status(401);
        return render(c, signInPage({ next, failed: true }));
      }
      const secure = c.req.header('origin')?.startsWith('https:');
      const session = sessionUntil(Date.now() + SESSION_SECONDS * 1000, token);
      setCookie(c, COOKIE, session, { httpOnly: true, sameSite: 'Strict', secure, maxAge: SESSION_SECONDS });
      return c.redirect(next, 303);
    })
    .post('/sign-out', (c) => {
      deleteCookie(c, COOKIE);
      return c.redirect('/sign-in', 303);
    });
}

/** Lets through a request with the token, or with the cookie that signing in gives. */
export function requireToken(token: string): MiddlewareHandler<Env> {
  return async (c, next) => {
    const session = getCookie(c, COOKIE) ?? '';
    const until = Number.parseInt(session, 10);
    if (until > Date.now() && isSame(session, sessionUntil(until, token))) c.set('hasSession', true);
    const bearer = /^Bearer +(\S+)$/i.exec(c.req.header('authorization') ?? '')?.[1];
    if (c.get('hasSession') || isSame(bearer ?? '', token)) return next();

    if (c.req.header('accept')?.includes('text/html')) {
      const { pathname, search } = new URL(c.req.url);
      return c.redirect(
        `/sign-in?${new URLSearchParams({ next: c.req.method === 'GET' ? pathname + search : '/' })}`,
        303,
      );
    }
    c.header('www-authenticate', 'Bearer');
    throw new Refusal(401, 'this needs the token: sign in, or send it as "Authorization: Bearer …"');
  };
}

/** It does not hold the token, ends by itself, and is worthless once the token is changed. */
function sessionUntil(time: number, token: string): string {
  return `${time}.${createHmac('sha256', token).update(`session until ${time}`).digest('hex')}`;
}

/** Hashing first makes the lengths equal, so the time taken tells nothing of the secret. */
function isSame(given: string, secret: string): boolean {
  return timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', secret, 'buffer'));
}

/** Browsers read `//host` and `/\host` as other sites. */
function ownPath(path: string | null | undefined): string {
  return path && /^\/(?![/\\])[!-~]*$/.test(path) ? path : '/';
}
