import { DestinationFault } from './kind.ts';

const LARGEST_ANSWER = 64 * 1024 * 1024;

export interface HttpRequest {
  readonly method?: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string | Buffer<ArrayBuffer> | undefined;
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
}

export interface HttpAnswer {
  readonly status: number;
  readonly text: string;
}

/** No connection came about, so the request has certainly had no effect. */
export class NotReached extends DestinationFault {}

/** Throws `DestinationFault` where there is no answer. It follows no redirect, which would take the credentials along. */
export async function request(url: string, { timeoutMs, signal, ...init }: HttpRequest): Promise<HttpAnswer> {
  const { origin } = new URL(url);
  const timeout = AbortSignal.timeout(timeoutMs);
  try {
    const response = await fetch(url, { ...init, redirect: 'manual', signal: AbortSignal.any([signal, timeout]) });
    const text = await textOf(response, origin);
    if (response.status < 300 || response.status >= 400) return { status: response.status, text };
    const target = URL.parse(response.headers.get('location') ?? '', url);
    const place = target ? `${target.origin}${target.pathname}` : 'another address';
    throw new DestinationFault(`${origin} redirects to ${place}, and no redirect is followed: correct the url`);
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof DestinationFault) throw error;
    if (timeout.aborted) throw new DestinationFault(`${origin} did not answer within ${timeoutMs / 1000} seconds`);
    const { code = 'no answer' } = ((error as Error).cause ?? {}) as NodeJS.ErrnoException;
    const isUnreached = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$/.test(code);
    throw new (isUnreached ? NotReached : DestinationFault)(`${origin} cannot be reached (${code})`);
  }
}

export function basicAuthorization(user: string, password: string): string {
  return `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`;
}

async function textOf({ body }: Response, origin: string): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > LARGEST_ANSWER) throw new DestinationFault(`${origin} gave an answer of more than 64 MiB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
