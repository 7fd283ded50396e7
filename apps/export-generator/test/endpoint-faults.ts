import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export interface Answer {
  status: number;
  headers: Record<string, string>;
  body: string;
}

/** Gets each query or update, and a function that has the real endpoint answer it or another. */
export type Fault = (request: string, forward: (request?: string) => Promise<Answer>) => Promise<Answer>;

export async function ask(url: string, request: string, kind = 'query'): Promise<Answer> {
  const headers = { accept: 'application/sparql-results+json' };
  const response = await fetch(url, { method: 'POST', headers, body: new URLSearchParams({ [kind]: request }) });
  return { status: response.status, headers: {}, body: await response.text() };
}

/** The values of each row that the endpoint gives in one answer. */
export async function rowsOf(url: string, query: string): Promise<string[][]> {
  const { head, results } = JSON.parse((await ask(url, query)).body);
  return results.bindings.map((row) => head.vars.map((name) => row[name]?.value ?? ''));
}

export async function insert(url: string, graph: string, statements: string[], verb = 'INSERT') {
  for (let at = 0; at < statements.length; at += 1000) {
    const update = `${verb} DATA { GRAPH <${graph}> { ${statements.slice(at, at + 1000).join('\n')} } }`;
    const { status, body } = await ask(url, update, 'update');
    if (status !== 200) throw new Error(body);
  }
}

/** Stands in front of a real endpoint. Set `fault` to spoil its answers. */
export async function faultyEndpoint(real: string) {
  const endpoint = { url: '', fault: undefined as Fault | undefined, sudo: new Set<unknown>() };
  const server = createServer(async (request, response) => {
    try {
      const [[kind, sent]] = new URLSearchParams(await text(request));
      endpoint.sudo.add(request.headers['mu-auth-sudo']);
      const forward = (other = sent) => ask(real, other, kind);
      const { status, headers, body } = await (endpoint.fault?.(sent, forward) ?? forward());
      response.writeHead(status, headers).end(body);
    } catch {
      response.destroy();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  endpoint.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/sparql`;
  return endpoint;
}

export function withRows(answer: Answer, change: (rows: unknown[]) => unknown[]): Answer {
  const json = JSON.parse(answer.body);
  json.results.bindings = change(json.results.bindings);
  return { ...answer, body: JSON.stringify(json) };
}
