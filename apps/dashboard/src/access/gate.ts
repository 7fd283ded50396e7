/*
 * The rule of access. Staff may read and do everything. They are those who have the token or, while none is set, those
 * who ask directly from this machine. Anyone else is the public, and so is a page of another site in a browser of staff.
 *
 * The public may read only the routes that are wrapped in `openToPublic`, only while publish.yaml is there and right, and only what
 * its scope covers. Nothing else has CORS headers, or may be kept by a cache.
 */

import { covers, EVERYTHING, type Scope } from '@accession/publishing';
import { Hono, type MiddlewareHandler } from 'hono';
import type { Env, Exchange, Routes } from '../dashboard.ts';
import { Refusal } from '../refusal.ts';
import type { Credentials } from './credentials.ts';
import { isForwarded, isFromOtherSite } from './request-checks.ts';
import { WAIT_SECONDS } from './wrong-tries.ts';

const PUBLIC_HEADERS = {
  'access-control-allow-origin': '*',
  'access-control-expose-headers':
    'Accept-Ranges, Content-Disposition, Content-Encoding, Content-Range, ETag, Retry-After',
  'cross-origin-resource-policy': 'cross-origin',
  // A cache has to ask each time, so what publish.yaml closes is closed at once.
  'cache-control': 'no-cache',
};

const PREFLIGHT_HEADERS = {
  'access-control-allow-methods': 'GET, HEAD, POST',
  'access-control-allow-headers':
    'Accept, Cache-Control, Content-Type, If-Match, If-Modified-Since, If-None-Match, If-Range, If-Unmodified-Since, Range, X-Requested-With',
  'access-control-max-age': '7200',
};

const NO_TOKEN_SET =
  'this request came through a proxy, so it needs a token, and none is set: set ACCESSION_TOKEN or ACCESSION_TOKEN_FILE';

export function findWhoAsks(credentials: Credentials): MiddlewareHandler<Env> {
  return (c, next) => {
    if (isFromOtherSite(c)) return next();
    const bearer = /^Bearer +(\S+)$/i.exec(c.req.header('authorization') ?? '')?.[1];
    if (!credentials.hasToken) c.set('caller', isForwarded(c) ? 'no token set' : 'staff');
    else if (credentials.hasSession(c)) c.set('caller', 'signed in');
    else if (bearer !== undefined) {
      const verdict = credentials.checkToken(c, bearer);
      if (verdict !== 'wrong') c.set('caller', verdict === 'right' ? 'staff' : verdict);
    }
    return next();
  };
}

export function isStaff(c: Exchange): boolean {
  return c.get('caller') === 'staff' || c.get('caller') === 'signed in';
}

export const staffOnly: MiddlewareHandler<Env> = async (c, next) => (isStaff(c) ? next() : askForToken(c));

/**
 * Opens these routes to the public, from any site. Each route must itself limit its answer, with `readableScope` or
 * `admitTo`.
 */
export function openToPublic(routes: Routes): Routes {
  const gated = new Hono<Env>();
  for (const path of new Set(routes.routes.map(({ path }) => path))) gated.use(path, admitReaders);
  return gated.route('/', routes);
}

/** The sources and fields that this request may see, for an answer that is built on demand. */
export function readableScope(c: Exchange): Scope {
  return isStaff(c) ? EVERYTHING : (c.get('public')?.scope ?? { sources: [], except: [], hide: [] });
}

export function isPublic(c: Exchange, madeUnder: Scope): boolean {
  const today = c.get('public');
  return today !== undefined && covers(today.scope, madeUnder);
}

/** Whether this request may have a file that was made under that scope. A public file is public, whoever asks. */
export function admitTo(c: Exchange, madeUnder: Scope): boolean {
  if (!isPublic(c, madeUnder)) return isStaff(c);
  setPublicHeaders(c);
  return true;
}

const admitReaders: MiddlewareHandler<Env> = async (c, next) => {
  if (isStaff(c)) return next();
  if (!c.get('public')) return askForToken(c);
  setPublicHeaders(c);
  return c.req.method === 'OPTIONS' ? c.body(null, 204, PREFLIGHT_HEADERS) : next();
};

function setPublicHeaders(c: Exchange): void {
  for (const [name, value] of Object.entries(PUBLIC_HEADERS)) c.env.outgoing.setHeader(name, value);
}

function askForToken(c: Exchange): Response {
  if (c.get('caller') === 'too many tries') throw new Refusal(429, tooManyTries(c));
  if (c.get('caller') !== 'no token set' && c.req.header('accept')?.includes('text/html')) {
    const { pathname, search } = new URL(c.req.url);
    const next = c.req.method === 'GET' ? pathname + search : '/';
    return c.redirect(`/sign-in?${new URLSearchParams({ next })}`, 303);
  }
  c.header('www-authenticate', 'Bearer');
  if (c.get('caller') === 'no token set') throw new Refusal(401, NO_TOKEN_SET);
  throw new Refusal(401, 'this needs the token: sign in, or send it as "Authorization: Bearer …"');
}

/** Sets `Retry-After`, and gives the reason. */
export function tooManyTries(c: Exchange): string {
  c.header('retry-after', String(WAIT_SECONDS));
  return 'there were too many wrong tokens: wait a minute, and try again';
}
