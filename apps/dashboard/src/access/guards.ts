import { isIP } from 'node:net';
import type { MiddlewareHandler } from 'hono';
import type { Env } from '../dashboard.ts';
import { Refusal } from '../refusal.ts';
import type { Access } from './access.ts';

const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'cross-origin-resource-policy': 'same-origin',
  // Under `no-referrer`, a browser would send our own forms with `Origin: null`.
  'referrer-policy': 'same-origin',
  'cache-control': 'no-store',
};

/** They are set on Node's own response, so that files, which are piped straight to it, have them too. */
export const securityHeaders: MiddlewareHandler<Env> = (c, next) => {
  for (const [name, value] of Object.entries(HEADERS)) c.env.outgoing.setHeader(name, value);
  return next();
};

/**
 * Keeps out the pages of other sites. Such a page can send us a form, which has its `Origin`, or point its own name
 * at our address, which shows in `Host`. It cannot do that with a bare IP address, and the port tells nothing, since a
 * container's may be published under any other.
 */
export function refuseForeignRequests({ hosts }: Access): MiddlewareHandler<Env> {
  return (c, next) => {
    const host = c.req.header('host')?.toLowerCase() ?? '';
    const name = host.replace(/:\d+$/, '');
    if (!hosts.includes(name) && !isIP(name.replace(/^\[(.*)\]$/, '$1'))) {
      throw new Refusal(403, `the dashboard does not answer to the name "${name}": add it to ACCESSION_HOSTS`);
    }
    const origin = c.req.header('origin');
    if (origin !== undefined && origin !== `http://${host}` && origin !== `https://${host}`) {
      throw new Refusal(403, `the request came from a page of ${origin}, and the dashboard is at ${host}`);
    }
    return next();
  };
}
