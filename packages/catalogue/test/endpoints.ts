import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { Store } from 'oxigraph';
import { onTestFinished } from 'vitest';

type Respond = (kind: string, request: string) => Promise<{ status: number; body: string }>;

/** The URL of an endpoint that lasts as long as the test. */
export async function serve(respond: Respond) {
  const server = createServer(async (request, response) => {
    const [[kind, sent]] = new URLSearchParams(await text(request));
    const { status, body } = await respond(kind, sent).catch((error) => ({ status: 400, body: String(error) }));
    response.writeHead(status).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/sparql`;
}

/** An empty store that keeps to the standard. */
export function standardEndpoint() {
  const store = new Store();
  return serve(async (kind, request) => {
    if (kind === 'query') return { status: 200, body: store.query(request, { results_format: 'json' }) as string };
    store.update(request);
    return { status: 200, body: '' };
  });
}

/** Stands in front of an endpoint, and rewrites its answers. */
export function rewritingEndpoint(url: string, rewrite: (body: string) => string) {
  return serve(async (kind, request) => {
    const headers = { accept: 'application/sparql-results+json' };
    const response = await fetch(url, { method: 'POST', headers, body: new URLSearchParams({ [kind]: request }) });
    return { status: response.status, body: rewrite(await response.text()) };
  });
}
