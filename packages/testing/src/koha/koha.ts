/* A stand-in for Koha's REST API, written from Koha's source. No real Koha has been compared with it. */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Biblios, type KohaRequest, type Reply } from './biblios.ts';

export type { KohaRequest };

export interface KohaFault {
  /** What the client gets in place of the true answer. With `cut` that is a broken connection, at once. */
  readonly reply?: Reply | 'cut';
  /** Whether the request takes effect all the same. It always does where there is no `reply`. */
  readonly commits?: boolean;
  /** How long Koha takes before that, whether or not the client is still there. */
  readonly delayMs?: number;
}

export interface Koha {
  /** That of the staff interface. */
  readonly url: string;
  /** It serves as the client's id too. */
  readonly user: string;
  readonly password: string;
  readonly biblios: Biblios;
  /** Every request that has come, and when, by `performance.now()`. */
  readonly requests: (KohaRequest & { readonly at: number })[];
  /** Is asked about each request that has logged in. */
  fault: ((request: KohaRequest) => KohaFault | undefined) | undefined;
  /** How many requests it has in hand, and the most that it has had. */
  atOnce(): number;
  mostAtOnce(): number;
  expireTokens(): void;
  /** Breaks its connections and closes its port. Its records stay. */
  stop(): Promise<void>;
  start(): Promise<void>;
}

const SERVER_ERROR = { status: 500, body: { error: 'Something went wrong', error_code: 'internal_server_error' } };

export async function startKoha(): Promise<Koha> {
  const [user, password] = ['accession', `pass wörd&${randomUUID()}`];
  const tokens = new Set<string>();
  const biblios = new Biblios();
  let [port, atOnce, mostAtOnce] = [0, 0, 0];

  const logIn = ({ body }: KohaRequest): Reply => {
    const form = new URLSearchParams(body);
    if (form.get('grant_type') !== 'client_credentials')
      return { status: 400, body: { error: 'Unimplemented grant type' } };
    if (form.get('client_id') !== user || form.get('client_secret') !== password) {
      return { status: 403, body: { error: 'unauthorized_client' } };
    }
    const token = randomUUID();
    tokens.add(token);
    return { status: 200, body: { access_token: token, token_type: 'Bearer', expires_in: 3600 } };
  };
  const refusalOf = ({ headers }: KohaRequest): Reply | undefined => {
    const [scheme, value = ''] = String(headers.authorization).split(' ');
    if (scheme !== 'Basic')
      return tokens.has(value) ? undefined : { status: 401, body: { error: 'Authentication failure.' } };
    const isRight = Buffer.from(value, 'base64').toString() === `${user}:${password}`;
    return isRight ? undefined : { status: 403, body: { error: 'Invalid password' } };
  };
  const answer = async (request: KohaRequest, response: ServerResponse): Promise<Reply | undefined> => {
    const early = request.path === '/oauth/token' ? logIn(request) : refusalOf(request);
    if (early) return early;
    const { reply, commits = reply === undefined, delayMs } = koha.fault?.(request) ?? {};
    if (reply === 'cut') response.destroy();
    if (delayMs) await sleep(delayMs);
    const real = commits ? biblios.answer(request) : undefined;
    return reply === 'cut' ? undefined : (reply ?? real);
  };
  const serve = async (message: IncomingMessage, response: ServerResponse): Promise<void> => {
    const { pathname, searchParams: query } = new URL(message.url ?? '', 'http://koha');
    const { method = '', headers } = message;
    const at = performance.now();
    const request = { method, path: pathname.replace(/^\/api\/v1/, ''), query, headers, body: await text(message), at };
    if (request.path === pathname) return void response.writeHead(404).end('<html>Not found</html>');
    koha.requests.push(request);
    mostAtOnce = Math.max(mostAtOnce, ++atOnce);
    const reply: Reply | undefined = await answer(request, response).catch(() => SERVER_ERROR);
    atOnce -= 1;
    if (!reply) return;
    const isXml = typeof reply.body === 'string';
    response.writeHead(reply.status, {
      'content-type': isXml ? 'application/marcxml+xml' : 'application/json',
      ...reply.headers,
    });
    response.end(isXml ? reply.body : JSON.stringify(reply.body));
  };

  const server = createServer((message, response) => serve(message, response).catch(() => response.destroy()));
  const start = async (): Promise<void> => {
    if (!server.listening) await once(server.listen(port, '127.0.0.1').unref(), 'listening');
    ({ port } = server.address() as AddressInfo);
  };
  await start();
  const koha: Koha = {
    ...{ url: `http://127.0.0.1:${port}`, user, password, biblios, requests: [], fault: undefined, start },
    atOnce: () => atOnce,
    mostAtOnce: () => mostAtOnce,
    expireTokens: () => tokens.clear(),
    async stop(): Promise<void> {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
  return koha;
}
