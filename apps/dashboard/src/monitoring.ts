import { type JobStore, outstanding } from '@accession/jobs';
import type { MonitorReply } from '@accession/service';
import { gauge, type Monitor } from '@accession/service';
import type { SourceProblem } from '@accession/sources';
import { Hono } from 'hono';
import type { Dashboard, Env, Exchange, Routes } from './dashboard.ts';
import { sourceProblems } from './reading/sources.ts';

/** The dashboard reports the backlog, since it can do so even while no importer runs. */
export function measureBacklog(monitor: Monitor, jobs: JobStore): void {
  monitor.add(
    gauge('accession_jobs_unfinished', 'Jobs that have not ended.', async () => {
      return (await jobs.list({ unfinished: true })).length;
    }),
    gauge('accession_records_outstanding', 'Records of those jobs that have no outcome yet.', async () => {
      return (await jobs.list({ unfinished: true })).reduce((sum, job) => sum + (outstanding(job) ?? 0), 0);
    }),
  );
}

/** The dashboard also reports the sources' problems, since a fetcher that has died could not report their silence. */
export function measureSources(monitor: Monitor, jobs: JobStore, data: string): void {
  const counting = (wanted: SourceProblem['kind']) => async (): Promise<number> =>
    (await sourceProblems(jobs, data)).filter(({ kind }) => kind === wanted).length;
  monitor.add(
    gauge('accession_sources_fetch_failed', 'Sources whose last fetch failed.', counting('failedFetch')),
    gauge(
      'accession_sources_silent',
      'Sources with no delivery for longer than their profile expects.',
      counting('silence'),
    ),
    gauge('accession_sources_waiting', 'Sources whose profile needs seeing to.', counting('waiting')),
  );
}

export function healthRoutes({ monitor }: Dashboard): Routes {
  return new Hono<Env>().get('/health', async (c) => send(c, await monitor.health()));
}

export function metricsRoutes({ monitor }: Dashboard): Routes {
  return new Hono<Env>().get('/metrics', async (c) => send(c, await monitor.metrics()));
}

function send(c: Exchange, { status, type, body }: MonitorReply): Response {
  return c.body(body, status, { 'content-type': type });
}
