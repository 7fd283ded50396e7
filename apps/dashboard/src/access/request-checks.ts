import { isIP } from 'node:net';
import type { MiddlewareHandler } from 'hono';
import type { Env, Exchange } from '../dashboard.ts';
import { Refusal } from '../refusal.ts';
import { type Access, isLoopback } from './access.ts';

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

const PROXY_HEADER = /^(forwarded|via|x-forwarded-.+|x-original-.+|x-real-ip|(x|true)-client-ip|cf-connecting-ip)$/;

/** They are set on Node's own response, so that files, which are piped straight to it, have them too. */
export const securityHeaders: MiddlewareHandler<Env> = (c, next) => {
  for (const [name, value] of Object.entries(HEADERS)) c.env.outgoing.setHeader(name, value);
  return next();
};

/**
 * Stops DNS rebinding, in which another site points its own name at our address. That name shows in `Host`. A bare IP
 * address cannot be rebound, so it is allowed. The port is not compared, since a container's may be published under any
 * number.
 */
export function refuseOtherNames({ hosts }: Access): MiddlewareHandler<Env> {
  let nameInBase: string | undefined;
  return (c, next) => {
    const base = c.get('public')?.file.base;
    // While the file is wrong, staff must still get in under that name, to read why.
    if (!c.get('publishFault')) nameInBase = base && new URL(base).hostname;
    const name = hostNameOf(c);
    if (!hosts.includes(name) && name !== nameInBase && !isIP(name)) {
      throw new Refusal(403, `the dashboard does not answer to the name "${name}": add it to ACCESSION_HOSTS`);
    }
    return next();
  };
}

/** Stops forms that a page of another site sends here. The browser names that site in `Origin`. */
export const refuseOtherSites: MiddlewareHandler<Env> = (c, next) => {
  if (!isFromOtherSite(c)) return next();
  const { origin, host } = c.req.header();
  throw new Refusal(403, `the request came from a page of ${origin}, and the dashboard is at ${host}`);
};

export function isFromOtherSite(c: Exchange): boolean {
  const [origin, host] = [c.req.header('origin'), c.req.header('host')?.toLowerCase()];
  return origin !== undefined && origin !== `http://${host}` && origin !== `https://${host}`;
}

/**
 * Whether a request to a dashboard that listens only on this machine came through a proxy. That shows in `Host`, or in
 * a header that the proxy adds.
 */
export function isForwarded(c: Exchange): boolean {
  return !isLoopback(hostNameOf(c)) || Object.keys(c.env.incoming.headers).some((name) => PROXY_HEADER.test(name));
}

function hostNameOf(c: Exchange): string {
  const host = c.req.header('host')?.toLowerCase() ?? '';
  return host.replace(/:\d+$/, '').replace(/^\[(.*)\]$/, '$1');
}
