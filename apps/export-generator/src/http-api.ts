import { createServer } from 'node:http';
import type { Logger } from '@accession/logger';
import { type Listening, listenOn, type Monitor, messageOf } from '@accession/service';
import { STATUS_BASE, STATUS_WORDS, type Task } from './tasks/task.ts';
import type { TaskRunner } from './tasks/task-runner.ts';

export interface Api {
  readonly runner: TaskRunner;
  readonly log: Logger;
  readonly monitor: Monitor;
}

interface Reply {
  readonly status: number;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body: unknown;
}

export function listen(api: Api, { HOST, PORT }: { readonly HOST: string; readonly PORT: number }): Promise<Listening> {
  const server = createServer(async (request, response) => {
    const path = (request.url ?? '').replace(/\/?(\?.*)?$/, '');
    if (path === '/health' || path === '/metrics') {
      const { status, type, body } = await (path === '/health' ? api.monitor.health() : api.monitor.metrics());
      return void response.writeHead(status, { 'content-type': type }).end(body);
    }
    const { status, headers, body } = await answer(api, request.method, path).catch((error: unknown) => {
      api.log.error({ err: error }, `${request.method} ${request.url} failed`);
      return problem(500, messageOf(error));
    });
    response.writeHead(status, { 'content-type': 'application/vnd.api+json', ...headers }).end(JSON.stringify(body));
  });
  return listenOn(server, HOST, PORT);
}

async function answer({ runner }: Api, method: string | undefined, path: string): Promise<Reply> {
  if (path === '/export-tasks') {
    if (method !== 'POST') return { ...problem(405, 'an export is started with POST'), headers: { allow: 'POST' } };
    const task = await runner.start();
    if (!task) return problem(503, 'an export is running');
    return { status: 202, headers: { location: `/export-tasks/${task.id}` }, body: documentOf(task) };
  }
  const id = /^\/export-tasks\/([\w-]+)$/.exec(path)?.[1];
  if (id && method !== 'GET' && method !== 'HEAD') {
    return { ...problem(405, 'a task can only be read'), headers: { allow: 'GET, HEAD' } };
  }
  const task = id && (await runner.find(id));
  return task ? { status: 200, body: documentOf(task) } : problem(404, 'there is no such task');
}

function documentOf({ id, uri, status, retries, error }: Task): unknown {
  const attributes = {
    uri,
    status: STATUS_WORDS[status],
    statusUri: STATUS_BASE + status,
    numberOfRetries: retries,
    error,
  };
  return { data: { type: 'export-tasks', id, attributes } };
}

function problem(status: number, title: string): Reply {
  return { status, body: { errors: [{ status: String(status), title }] } };
}
