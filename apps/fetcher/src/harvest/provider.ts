import { open } from 'node:fs/promises';
import type { IncomingHttpHeaders } from 'node:http';
import { formatBytes, UsageError } from '@accession/config';
import { isDiskFault } from '@accession/disk';
import { messageOf, pause, retry } from '@accession/service';
import { type HttpAnswer, shown } from '../http-client.ts';
import { type Answer, AnswerReader } from './answer.ts';
import type { HarvestRequest } from './index.ts';

export type Query = { readonly verb: string } & Readonly<Record<string, string | undefined>>;

export interface Received extends Answer {
  readonly bytes: number;
  /** An earlier try failed. A provider that counts requests may have passed over a page. */
  readonly wasRepeated: boolean;
}

/** Where an answer is saved, and how many bytes of the delivery's limit are used already. */
interface Saving {
  readonly path?: string;
  readonly bytesBefore?: number;
}

const ARGUMENT = /^(?:verb|metadataPrefix|set|from|until|identifier|resumptionToken)(?:=|$)/;
const LONGEST_WAIT_SECONDS = 300;
const MOST_WAITS = 12;

/** Asking again at once would not help, though it may later. */
class Refusal extends Error {}

/** Gives the whole answer to one request, which may be an error of the protocol. Other faults are tried again, and then thrown. */
export async function ask(request: HarvestRequest, query: Query, saving: Saving = {}): Promise<Received> {
  const { url, retryMs, signal, log } = request;
  let wasRepeated = false;
  const once = async (): Promise<Received> => {
    const response = await getWhenReady(request, urlFor(url, query));
    return { ...(await receive(request, response, saving).finally(response.discard)), wasRepeated };
  };
  try {
    return await retry(once, {
      forMs: retryMs,
      signal,
      when: (error) => !(error instanceof UsageError || error instanceof Refusal || isDiskFault(error)),
      onRetry(error) {
        wasRepeated = true;
        log.info(`asking ${shown(url)} again: ${messageOf(error)}`);
      },
    });
  } catch (cause) {
    if (cause instanceof UsageError || signal.aborted || isDiskFault(cause)) throw cause;
    throw new Error(`${query.verb} failed at ${shown(url)}: ${messageOf(cause)}`, { cause });
  }
}

/** Like `badArgument (set does not exist)`. The provider's words may repeat a key from the query of its address. */
export function describeError({ error }: Answer, url: string): string {
  const keys = [...new URL(url).searchParams].filter(([name, value]) => value.length > 3 && !ARGUMENT.test(name));
  const said = keys.reduce((text, [, value]) => text.replaceAll(value, '***'), error?.message ?? '');
  return `${error?.code}${said && ` (${said.slice(0, 200)})`}`.slice(0, 250).replace(/[\s\p{Cc}]+/gu, ' ');
}

/** The address may have a query of its own, such as a key. */
function urlFor(base: string, query: Query): URL {
  const url = new URL(base);
  const own = url.search
    .slice(1)
    .split('&')
    .filter((pair) => pair !== '' && !ARGUMENT.test(pair));
  const asked = Object.entries(query).flatMap(([name, value]) => (value ? `${name}=${encodeURIComponent(value)}` : []));
  url.search = [...own, ...asked].join('&');
  return url;
}

/** Waits as long as the provider asks, within limits. */
async function getWhenReady({ http, signal, onProgress }: HarvestRequest, url: URL): Promise<HttpAnswer> {
  for (let waits = 0; ; waits++) {
    const response = await http.get(url, { 'accept-encoding': 'gzip' });
    const seconds = [429, 503].includes(response.status) ? secondsToWait(response.headers) : undefined;
    if (seconds === undefined) return response;
    response.discard();
    if (seconds > LONGEST_WAIT_SECONDS || waits === MOST_WAITS) {
      throw new Refusal(`it is busy (status ${response.status}), and asks for a wait of ${seconds} s`);
    }
    onProgress(`waiting ${seconds} s, as the provider asks`);
    await pause(seconds * 1000, signal);
    signal.throwIfAborted();
  }
}

function secondsToWait({ 'retry-after': after = '', date = '' }: IncomingHttpHeaders): number | undefined {
  const seconds = /^\d+$/.test(after) ? Number(after) : (Date.parse(after) - (Date.parse(date) || Date.now())) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(1, Math.ceil(seconds));
}

async function receive(
  request: HarvestRequest,
  response: HttpAnswer,
  saving: Saving,
): Promise<Omit<Received, 'wasRepeated'>> {
  const { status } = response;
  if (status === 200) return read(request, response, saving);
  const answered = `answered with status ${status}`;
  if (status === 401 || status === 403) {
    throw new UsageError(`${shown(request.url)} ${answered}: check the user and the password, or ask for access`);
  }
  if (status >= 500 || status === 408 || status === 429) throw new Error(`it ${answered}`);
  // Some providers give the protocol's errors a status such as 422.
  const answer = await read(request, response, saving).catch(() => undefined);
  if (answer?.error) return answer;
  throw new Refusal(`it ${answered}`);
}

async function read(
  { url, mostBytes }: HarvestRequest,
  { body }: HttpAnswer,
  { path, bytesBefore = 0 }: Saving,
): Promise<Omit<Received, 'wasRepeated'>> {
  const reader = new AnswerReader();
  const file = path === undefined ? undefined : await open(path, 'w');
  let bytes = 0;
  try {
    for await (const piece of body) {
      bytes += piece.length;
      if (bytesBefore + bytes > mostBytes) {
        throw new UsageError(`the harvest of ${shown(url)} is more than ${formatBytes(mostBytes)} (MAX_UNPACKED_SIZE)`);
      }
      reader.write(piece);
      await file?.appendFile(piece);
    }
  } finally {
    await file?.close();
  }
  return { ...reader.end(), bytes };
}
