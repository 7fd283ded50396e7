import { outstanding } from '@accession/jobs';
import { gauge, type MonitorReply } from '@accession/service';
import { Hono } from 'hono';
import type { Dashboard, Env, Exchange, Routes } from '../dashboard.ts';

export function healthRoutes({ monitor }: Dashboard): Routes {
  return new Hono<Env>().get('/health', async (c) => send(c, await monitor.health()));
}

/** The dashboard tells of the backlog, since it can do so also while no importer runs. */
export function metricsRoutes({ monitor, jobs }: Dashboard): Routes {
  monitor.add(
    gauge('accession_jobs_unfinished', 'Jobs that have not ended.', async () => {
      return (await jobs.list({ unfinished: true })).length;
    }),
    gauge('accession_records_outstanding', 'Records of those jobs that have no outcome yet.', async () => {
      return (await jobs.list({ unfinished: true })).reduce((sum, job) => sum + (outstanding(job) ?? 0), 0);
    }),
  );
  return new Hono<Env>().get('/metrics', async (c) => send(c, await monitor.metrics()));
}

function send(c: Exchange, { status, type, body }: MonitorReply): Response {
  return c.body(body, status, { 'content-type': type });
}
