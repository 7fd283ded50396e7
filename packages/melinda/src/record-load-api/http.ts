import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { text } from 'node:stream/consumers';
import { messageOf } from '@accession/service';

export interface Call {
  readonly method: 'POST' | 'GET' | 'DELETE';
  readonly url: URL;
  readonly key: string;
  readonly body?: string;
}

export type Answer =
  | { readonly status: number; readonly body: string }
  /** `unreached`: no connection came about, so the server has seen nothing. `lost`: it may have seen all. */
  | { readonly status: 'unreached' | 'lost'; readonly reason: string };

const TIMEOUT_MS = 60_000;

/** Not `fetch`, which cannot say whether a request that failed was ever sent. */
export function send({ method, url, key, body }: Call): Promise<Answer> {
  const secure = url.protocol === 'https:';
  return new Promise((resolve) => {
    let connected = false;
    const fail = (error: unknown): void =>
      resolve({ status: connected ? 'lost' : 'unreached', reason: messageOf(error) });
    const options = {
      method,
      auth: `${key}:`,
      headers: { 'Content-Type': 'text/plain' },
      signal: AbortSignal.timeout(TIMEOUT_MS),
      // The server may close a kept connection just as we use it, which would leave a load in doubt for nothing.
      ...(method === 'POST' && { agent: false }),
    };
    const request = (secure ? httpsRequest : httpRequest)(url, options, (response) => {
      text(response).then((body) => resolve({ status: response.statusCode ?? 500, body }), fail);
    });
    request.on('socket', (socket) => {
      connected = request.reusedSocket;
      if (connected) return;
      socket.once(secure ? 'secureConnect' : 'connect', () => {
        connected = true;
      });
    });
    request.on('error', fail).end(body);
  });
}
