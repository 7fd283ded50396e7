import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';

export interface PostFault {
  /** It never quotes the URL, of which any part may be the secret. */
  readonly reason: string;
  /** The message has not been shown, and a later try may get it through. */
  readonly isWorthRetrying: boolean;
}

const TIMEOUT_MS = 15_000;

/** Follows no redirect. Not `fetch`, which cannot say whether a request that failed was ever sent. */
export function post(url: URL, message: object, signal: AbortSignal): Promise<PostFault | undefined> {
  return new Promise((resolve) => {
    const isSecure = url.protocol === 'https:';
    const options = { method: 'POST', headers: { 'Content-Type': 'application/json' }, agent: false, signal };
    const request = (isSecure ? httpsRequest : httpRequest)(url, options, (response) => {
      const status = response.statusCode ?? 500;
      const isWorthRetrying = status === 408 || status === 429 || status >= 500;
      resolve(status < 300 ? undefined : { reason: `it answered with status ${status}`, isWorthRetrying });
      response.destroy();
    });
    const timer = setTimeout(() => request.destroy(new Error('timed out')), TIMEOUT_MS);
    let isConnected = false;
    request.on('socket', (socket) =>
      socket.once(isSecure ? 'secureConnect' : 'connect', () => {
        isConnected = true;
      }),
    );
    request.on('close', () => clearTimeout(timer));
    request.on('error', ({ code = 'ETIMEDOUT' }: NodeJS.ErrnoException) => {
      const reason = isConnected ? 'it gave no answer' : `it could not be reached (${code})`;
      resolve({ reason, isWorthRetrying: !isConnected });
    });
    request.end(JSON.stringify(message));
  });
}
