/*
 * Node's `fetch` takes a cut gzip body for a whole one, and decides by itself where headers go after a redirect.
 * So this client is built on `node:https`.
 */
import { once } from 'node:events';
import http, { type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import https from 'node:https';
import type { LookupFunction } from 'node:net';
import { unescape as decodeLeniently } from 'node:querystring';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { UsageError } from '@accession/config';
import { explainCertificateError } from './remotes/certificates.ts';
import { addressesFor } from './remotes/private-addresses.ts';

export interface HttpOptions {
  /** The profile's URL. Only its host and port get the user that it names, and the password. */
  readonly url: string;
  readonly password?: string | undefined;
  /** Certificates to trust in place of the system's. */
  readonly ca?: Buffer | undefined;
  /** How long the server may stay silent. */
  readonly timeoutMs: number;
  /** How many times its own size a gzip body may unpack to, once that is past 1 GiB. */
  readonly mostRatio?: number;
  readonly signal: AbortSignal;
}

export interface HttpAnswer {
  /** Never the status of a redirect, since those are followed. */
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  /** The address after all redirects. */
  readonly url: URL;
  /** Decoded if it came as gzip. Throws if it breaks off. Read it to its end, or call `discard`. */
  readonly body: AsyncIterable<Buffer>;
  /** False where the body ends with the connection, so that a cut looks like its end. */
  readonly showsCuts: boolean;
  discard(): void;
}

type Headers = Readonly<Record<string, string>>;

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const MOST_REDIRECTS = 10;
const RATIO_COUNTS_FROM = 1 << 30;

export class HttpClient {
  readonly #options: HttpOptions;
  readonly #home: URL;

  constructor(options: HttpOptions) {
    this.#options = options;
    this.#home = new URL(options.url);
  }

  /** Follows redirects. Throws for a fault of the network, but not for a status. */
  get(address: URL | string, headers: Headers = {}): Promise<HttpAnswer> {
    return this.#follow('GET', address, headers);
  }

  head(address: URL | string, headers: Headers = {}): Promise<HttpAnswer> {
    return this.#follow('HEAD', address, headers);
  }

  async #follow(method: string, address: URL | string, headers: Headers): Promise<HttpAnswer> {
    let url = new URL(address);
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      if (url.protocol !== 'https:' && (url.protocol !== 'http:' || this.#home.protocol === 'https:')) {
        throw new UsageError(`${shown(this.#home)} leads to ${shown(url)}, which is not followed: expected https`);
      }
      const response = await this.#request(method, url, headers).catch((error) => {
        throw explainCertificateError(error, url.host);
      });
      const { statusCode = 0, headers: { location } = {} } = response;
      if (!REDIRECTS.has(statusCode) || location === undefined) return this.#answerOf(response, url);
      response.destroy();
      // Node gives a header's bytes as Latin-1.
      url = new URL(
        location.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16)}`),
        url,
      );
    }
    throw new Error(`${shown(address)} redirects more than ${MOST_REDIRECTS} times`);
  }

  async #request(method: string, url: URL, given: Headers): Promise<IncomingMessage> {
    const { ca, timeoutMs, signal } = this.#options;
    const headers = { 'user-agent': 'Accession', accept: '*/*', ...given, ...this.#authorizationFor(url) };
    const bare = Object.assign(new URL(url), { username: '', password: '' });
    const options = { method, headers, ca, signal, timeout: timeoutMs, lookup: await this.#lookupFor(url) };
    const request = (url.protocol === 'https:' ? https : http).get(bare, options);
    let response: IncomingMessage | undefined;
    request.on('timeout', () => {
      (response ?? request).destroy(new Error(`${url.host} did not answer for ${timeoutMs / 1000} s`));
    });
    // Once there is a response, its body reports the fault.
    request.on('error', () => {});
    [response] = (await once(request, 'response')) as [IncomingMessage];
    return response;
  }

  async #lookupFor(url: URL): Promise<LookupFunction | undefined> {
    if (url.hostname === this.#home.hostname) return undefined;
    const addresses = await addressesFor(url, this.#home);
    const [first] = addresses;
    if (!first) throw new UsageError(`${shown(this.#home)} leads to ${shown(url)}, which is in a private network`);
    return (_name, { all }, done) => (all ? done(null, addresses) : done(null, first.address, first.family));
  }

  #authorizationFor(url: URL): { authorization?: string } {
    const home = this.#home;
    const isUpgrade = url.protocol === 'https:' && url.host === home.host && home.port === '';
    if (!home.username || (url.origin !== home.origin && !isUpgrade)) return {};
    const pair = `${decodeLeniently(home.username)}:${this.#options.password ?? ''}`;
    return { authorization: `Basic ${Buffer.from(pair).toString('base64')}` };
  }

  #answerOf(response: IncomingMessage, url: URL): HttpAnswer {
    const { headers, statusCode: status = 0 } = response;
    const isGzip = /^(x-)?gzip$/i.test(headers['content-encoding'] ?? '');
    return {
      status,
      headers,
      url,
      body: bodyOf(response, isGzip, url, this.#options.mostRatio),
      showsCuts: isGzip || 'content-length' in headers || /chunked/i.test(headers['transfer-encoding'] ?? ''),
      discard: () => void response.destroy(),
    };
  }
}

/** A URL for messages. Its user and its query are left out, since a query can hold a token. */
export function shown(address: URL | string): string {
  const { protocol, host, pathname } = new URL(address);
  return `${protocol}//${host}${pathname}`;
}

async function* bodyOf(
  response: IncomingMessage,
  isGzip: boolean,
  url: URL,
  mostRatio = Number.POSITIVE_INFINITY,
): AsyncIterable<Buffer> {
  const gunzip = isGzip ? pipeline(response, createGunzip({ chunkSize: 1 << 18 }), () => {}) : undefined;
  let size = 0;
  try {
    for await (const piece of gunzip ?? response) {
      size += piece.length;
      if (gunzip && size > RATIO_COUNTS_FROM && size > gunzip.bytesWritten * mostRatio) {
        throw new UsageError(`${shown(url)} unpacks to more than ${mostRatio} times its size, past MAX_UNPACK_RATIO`);
      }
      yield piece;
    }
  } catch (cause) {
    if (cause instanceof UsageError) throw cause;
    throw new Error(`the answer of ${shown(url)} broke off (${(cause as Error).message})`, { cause });
  }
}
