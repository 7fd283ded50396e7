import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { checkRequest, type LoadRequest, recordsOf, type SentRecord } from './protocol.ts';

/** One time that Aleph took a record. */
export interface Loaded extends SentRecord {
  readonly job: string;
  readonly operation: 'CREATE' | 'UPDATE' | 'FIX';
  readonly id: string;
}

/** A status is answered with nothing done: 423 stalls a poll. `'hang up'` does the work and never answers. */
export type Fault = number | 'hang up' | undefined;

/** `'error'` is a failed save, after which the loader repeats the last id. `'crash'` ends the process there. */
export type Verdict = 'load' | 'reject' | 'error' | 'crash';

export interface RecordLoadApi {
  /** The importer's settings for it. */
  readonly env: Readonly<Record<'RECORD_LOAD_URL' | 'RECORD_LOAD_API_KEY' | 'RECORD_LOAD_LIBRARY', string>>;
  readonly requests: LoadRequest[];
  /** A record that was loaded twice stands here twice. */
  readonly loaded: Loaded[];
  /** Each was answered with 400. A test should end with none. */
  readonly violations: string[];
  /** Asked before each request. It may also just take its time. */
  fault: (request: LoadRequest) => Fault | Promise<Fault>;
  verdict: (record: SentRecord) => Verdict;
  /** Like version 1.0.2, it then names a process by `processId` alone. */
  isOld: boolean;
  /** The id of the next new record. */
  nextId: number;
  close(): Promise<void>;
}

type Answer = [status: number, body?: unknown];

const KEY = 'stand-in-key';

/** A stand-in for NatLibFi's record-load-api and the Aleph behind it. */
export async function startRecordLoadApi(): Promise<RecordLoadApi> {
  const processes = new Map<string, { readonly job: string; readonly answer: Answer }>();
  let processId = 12_000;

  function start(request: LoadRequest): Answer {
    const { correlationId: job = '', pOldNew, pLogFile, pRejectFile } = request.query;
    const operation = request.path === '/fix' ? 'FIX' : pOldNew === 'NEW' ? 'CREATE' : 'UPDATE';
    const loaderProcessId = randomUUID();
    processId += 1;
    processes.set(`${processId} ${loaderProcessId}`, { job, answer: load(request, job, operation) });
    const file = (name?: string): string | null => (name === undefined || name === 'null' ? null : name);
    const files = { pLogFile: file(pLogFile), pRejectFile: file(pRejectFile) };
    return [200, { correlationId: job, processId, ...(!api.isOld && { loaderProcessId }), ...files }];
  }

  function load(request: LoadRequest, job: string, operation: Loaded['operation']): Answer {
    const result = { handledIds: [] as string[], rejectedIds: [] as string[], rejectMessages: [] as string[] };
    let errorIdCount = 0;
    for (const record of recordsOf(request)) {
      const verdict = api.verdict(record);
      if (verdict === 'crash') return [409, result];
      if (verdict === 'reject') {
        result.rejectedIds.push(record.systemNumber);
        result.rejectMessages.push(`${record.systemNumber} is not valid`);
      } else if (verdict === 'error') {
        result.handledIds.push(...result.handledIds.slice(-1));
        errorIdCount += 1;
      } else {
        const id = operation === 'CREATE' ? String(api.nextId++).padStart(9, '0') : record.systemNumber;
        api.loaded.push({ ...record, job, operation, id });
        result.handledIds.push(`${id}${request.query.pActiveLibrary}`);
      }
    }
    return errorIdCount > 0 ? [409, { ...result, errorIdCount }] : [200, result];
  }

  function answer(request: LoadRequest, { headers }: IncomingMessage): Answer {
    if (headers.authorization !== `Basic ${btoa(`${KEY}:`)}`) return [401];
    try {
      checkRequest(request, headers['content-type']);
      if (request.method === 'POST') return start(request);
    } catch (error) {
      api.violations.push((error as Error).message);
      return [400];
    }
    const name = `${request.query.processId} ${request.query.loaderProcessId}`;
    const process = processes.get(name);
    if (!process || process.job !== request.query.correlationId) return [404];
    if (request.method === 'GET') return process.answer;
    processes.delete(name);
    return [204];
  }

  const server = createServer(async (incoming, response) => {
    const body = await text(incoming).catch(() => undefined);
    if (body === undefined) return; // Its sender was killed.
    const { pathname: path, search, searchParams } = new URL(incoming.url ?? '', 'http://127.0.0.1');
    const request = {
      method: incoming.method ?? '',
      path,
      rawQuery: search.slice(1),
      query: Object.fromEntries(searchParams),
      body,
    };
    api.requests.push(request);
    const fault = await api.fault(request);
    const [status, json] = typeof fault === 'number' ? [fault] : answer(request, incoming);
    if (fault === 'hang up') response.destroy();
    else response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(json));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const api: RecordLoadApi = {
    env: {
      RECORD_LOAD_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
      RECORD_LOAD_API_KEY: KEY,
      RECORD_LOAD_LIBRARY: 'FIN01',
    },
    requests: [],
    loaded: [],
    violations: [],
    fault: () => undefined,
    verdict: () => 'load',
    isOld: false,
    nextId: 1001,
    async close(): Promise<void> {
      server.closeAllConnections();
      await new Promise((closed) => server.close(closed));
    },
  };
  return api;
}
