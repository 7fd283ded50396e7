import { unescape as percentDecoded } from 'node:querystring';
import { messageOf, pause, retry } from '@accession/service';
import { addDays, type Day } from '../days.ts';
import { JsonListSplitter } from '../json-list.ts';
import type { Stash } from '../stash.ts';
import { parseObject } from '../stored-list.ts';
import { DayNotFetched } from './deposit-source.ts';

export interface LagottoAccess {
  readonly url: string;
  readonly retrySeconds: number;
  readonly timeoutSeconds: number;
}

export interface Deposit {
  /** The same for a deposit that comes twice. */
  readonly identity: string;
  readonly text: string;
}

export interface Page {
  /** Of the whole day. */
  readonly total: number;
  readonly totalPages: number;
  readonly deposits: readonly Deposit[];
}

/** An answer that asking again will not change. */
class Refusal extends Error {}

export async function fetchPage(lagotto: LagottoAccess, day: Day, page: number, { log, signal }: Stash): Promise<Page> {
  const failure = `Lagotto at ${new URL(lagotto.url).host} did not give page ${page} of ${day}`;
  const request = requestFor(lagotto, day, page);
  const attempt = (): Promise<Page> => readPage(request, lagotto, signal);
  const mayPass = (error: unknown): boolean => !(error instanceof Refusal) && !signal.aborted;
  const onRetry = (error: unknown): void => log.warn(`${failure}, trying again: ${reasonOf(error)}`);
  try {
    return await retry(attempt, { forMs: lagotto.retrySeconds * 1000, when: mayPass, onRetry, signal });
  } catch (error) {
    signal.throwIfAborted();
    // A later page that fails may do so for one deposit's sake, which must not hold up the days after it.
    throw new DayNotFetched(day, `${failure}: ${reasonOf(error)}`, { sourceIsDown: page === 1 });
  }
}

export function depositOf(object: Record<string, unknown>, text: string): Deposit {
  // JSON has line breaks only between its tokens, so dropping them changes no value.
  return { identity: JSON.stringify(object.id ?? object), text: text.replace(/[\r\n]\s*/g, '') };
}

function requestFor(lagotto: LagottoAccess, day: Day, page: number): Request {
  const url = new URL(lagotto.url);
  const headers = new Headers({ accept: 'application/json' });
  if (url.username)
    headers.set(
      'authorization',
      `Basic ${Buffer.from(percentDecoded(`${url.username}:${url.password}`)).toString('base64')}`,
    );
  const path = `${url.pathname.replace(/\/+$/, '')}/api/deposits`;
  return new Request(`${url.origin}${path}?from_date=${day}&until_date=${addDays(day, 1)}&page=${page}`, { headers });
}

async function readPage(request: Request, lagotto: LagottoAccess, stop: AbortSignal): Promise<Page> {
  const deadline = new AbortController();
  const late = new Error(`no whole answer came within ${lagotto.timeoutSeconds} s (LAGOTTO_TIMEOUT_SECONDS)`);
  const timer = setTimeout(() => deadline.abort(late), lagotto.timeoutSeconds * 1000);
  try {
    const response = await fetch(request, { signal: AbortSignal.any([stop, deadline.signal]) });
    if (response.ok) return await parsePage(response);
    await response.body?.cancel();
    const answer = `it answered ${response.status} ${response.statusText}`;
    if (response.status !== 429 && response.status < 500) throw new Refusal(`${answer}; check LAGOTTO_INSTANCE_URL`);
    await pause(Math.min(Number(response.headers.get('retry-after')) || 0, lagotto.retrySeconds) * 1000, stop);
    throw new Error(answer);
  } finally {
    clearTimeout(timer);
  }
}

async function parsePage(response: Response): Promise<Page> {
  const splitter = new JsonListSplitter('deposits');
  const deposits: Deposit[] = [];
  for await (const bytes of response.body ?? []) {
    for (const text of splitter.push(bytes)) deposits.push(depositOf(parseObject(text), text));
  }
  const meta = (splitter.end().meta ?? {}) as Record<string, unknown>;
  const { total, total_pages: totalPages = meta['total-pages'] } = meta;
  if (typeof total === 'number' && typeof totalPages === 'number') return { total, totalPages, deposits };
  throw new Refusal('its answer has no meta.total and meta.total_pages, so a short day could not be told');
}

function reasonOf(error: unknown): string {
  if (error instanceof SyntaxError) return `its answer is no list of deposits (${error.message})`;
  // fetch itself says only "fetch failed" or "terminated".
  return messageOf((error as Error).cause ?? error);
}
