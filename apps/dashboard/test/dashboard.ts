import { once } from 'node:events';
import { request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { readSettings } from '@accession/config';
import { dataFolder } from '@accession/disk';
import { claimPart, makeReady } from '@accession/jobs';
import { createLogger } from '@accession/logger';
import { Monitor } from '@accession/service';
import { temporaryFolder } from '@accession/testing';
import { onTestFinished } from 'vitest';
import { aJob } from '../../../packages/jobs/test/fixtures.ts';
import { openDashboardStores, readAccess, serviceSettings, startDashboard } from '../src/index.ts';

/** A dashboard on empty embedded stores, with no service beside it. */
export async function newDashboard(env = {}) {
  const folders = dataFolder(env.ACCESSION_DATA ?? temporaryFolder());
  const settings = readSettings(serviceSettings, [{ ACCESSION_DATA: folders.root, PORT: '0', ...env }]);
  const logged = [];
  const log = createLogger('test', { level: 'trace', output: { write: (line) => logged.push(line) } });
  const opening = { log, signal: new AbortController().signal, patienceMs: 0 };
  const keep = async (opened) => {
    const adapter = await opened;
    onTestFinished(() => adapter.close());
    return adapter;
  };
  const stores = await openDashboardStores(settings, opening, keep);
  const { jobs, query } = stores;
  const adapters = { ...stores, log, monitor: new Monitor() };
  const dashboard = await keep(startDashboard(adapters, settings, readAccess(settings)));

  // Unlike `fetch`, this sends any `Host` and leaves a path as it is.
  const begin = (path, options) => request(dashboard.url, { path, agent: false, ...options });
  const ask = async (path, { body, ...options } = {}) => {
    const [response] = await once(begin(path, options).end(body), 'response');
    const bytes = await buffer(response);
    const text = bytes.toString();
    return { status: response.statusCode, headers: response.headers, bytes, text, json: () => JSON.parse(text) };
  };
  return { ask, begin, jobs, query, folders, logged, settings, opening, adapters, origin: dashboard.url.slice(0, -1) };
}

/** Adds a job that is being loaded, with one committed record for each status given. */
export async function addJob(jobs, id, statuses, total = statuses.length, source = undefined) {
  const job = aJob(source && { source }, { id, key: id, name: `${id}.mrc` });
  await jobs.add(claimPart(makeReady(job, total, {}), 'UPSERT', 'test'));
  const rows = statuses.map((status, index) => {
    const position = { entry: null, number: index + 1 };
    return { sequence: index + 1, position, status, format: 'marc', id: `${index + 1}`, reason: null, notes: [] };
  });
  const plan = { job: id, part: 'UPSERT', chunk: 0, holder: 'test', source: job.source, rows };
  await jobs.ledger.plan(plan);
  await jobs.ledger.commit(plan, { rows });
  if (total === statuses.length) await jobs.ledger.endPart({ ...plan, chunk: 1 });
}
