import { readFile } from 'node:fs/promises';
import { hideCredentials } from '@accession/config';
import { sizeLimit } from '../../reading/limits.ts';
import type { ReadOptions } from '../../reading/parsed.ts';
import { BrokenEntry } from '../parsing.ts';

export interface LoadedContext {
  readonly documentUrl: string;
  readonly document: unknown;
}

const MOST_REDIRECTS = 5;
const FETCH_TIMEOUT_MS = 30_000;
const MOST_KEPT = 100;
const ALTERNATE = /<([^>]+)>(?=[^,]*rel="?alternate)(?=[^,]*application\/ld\+json)/;

/** All entries of a delivery share their options, so each context is loaded once for the delivery. */
const kept = new WeakMap<ReadOptions['contexts'], Map<string, Promise<LoadedContext>>>();

/** Loads a context from its local file or from a listed host, and from nowhere else. */
export function loadContext(url: string, options: ReadOptions): Promise<LoadedContext> {
  const contexts = kept.get(options.contexts) ?? new Map<string, Promise<LoadedContext>>();
  kept.set(options.contexts, contexts);
  const context = contexts.get(url) ?? load(url, options);
  if (contexts.size < MOST_KEPT) contexts.set(url, context);
  return context;
}

async function load(url: string, options: ReadOptions): Promise<LoadedContext> {
  const name = `its JSON-LD context ${hideCredentials(url)}`;
  try {
    const { documentUrl, text } = await fetchWithRedirects(url, options);
    const document = JSON.parse(text.trimStart());
    // A processor takes such a document for an empty context, and would then drop every property.
    if (document?.['@context'] === undefined) throw new Error('it has no "@context"');
    return { documentUrl, document };
  } catch (error) {
    if (error instanceof BrokenEntry) throw new BrokenEntry(`${name} ${error.message}`);
    const { message, cause } = error as Error;
    const problem = error instanceof SyntaxError ? 'it is not JSON' : cause instanceof Error ? cause.message : message;
    throw new BrokenEntry(`${name} could not be loaded: ${hideCredentials(problem)}`);
  }
}

/** Every step of a redirect must be allowed, so they are taken one by one. */
async function fetchWithRedirects(first: string, options: ReadOptions): Promise<{ documentUrl: string; text: string }> {
  const { files, hosts } = options.contexts;
  if (!URL.canParse(first))
    throw new BrokenEntry('is not a whole URL: put the context itself, or its URL, in its place');
  let url = new URL(first);
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects += 1) {
    const file = files[url.href];
    if (file) return { documentUrl: url.href, text: await readFile(file, 'utf8') };
    if (!/^https?:$/.test(url.protocol) || !hosts.includes(url.host)) throw notAllowed(url, redirects > 0);
    const response = await fetch(url, {
      redirect: 'manual',
      headers: { accept: 'application/ld+json, application/json' },
      signal: AbortSignal.timeout(FETCH_TIMEOUT_MS),
    });
    const next = nextUrl(response);
    if (response.ok && !next) return { documentUrl: url.href, text: await bodyOf(response, options.maxRecordBytes) };
    await response.body?.cancel();
    if (!next) throw new Error(`${url.host} answered ${response.status}`);
    url = new URL(next, url);
  }
  throw new Error(`it is redirected more than ${MOST_REDIRECTS} times`);
}

/** schema.org answers with a page, and names its context in a Link header. */
function nextUrl({ status, headers }: Response): string | undefined {
  if (status >= 300 && status < 400) return headers.get('location') ?? undefined;
  return headers.get('content-type')?.includes('json') ? undefined : ALTERNATE.exec(headers.get('link') ?? '')?.[1];
}

async function bodyOf({ body }: Response, maxBytes: number): Promise<string> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const piece of body ?? []) {
    size += piece.length;
    if (size > maxBytes) throw new Error(`it is larger than ${sizeLimit(maxBytes)}`);
    pieces.push(piece);
  }
  return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(pieces));
}

function notAllowed(url: URL, redirected: boolean): BrokenEntry {
  const what = redirected ? `leads to ${hideCredentials(url.href)}, which was not fetched` : 'was not fetched';
  const byHost = /^https?:$/.test(url.protocol) ? `, or add ${url.host} to JSONLD_CONTEXT_HOSTS` : '';
  return new BrokenEntry(`${what}: name a local copy in JSONLD_CONTEXT_FILES (URL=FILE)${byHost}`);
}
