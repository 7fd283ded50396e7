import type { MonitorReply } from '@accession/service';
import { Hono } from 'hono';
import type { Dashboard, Env, Exchange, Routes } from '../dashboard.ts';

export function healthRoutes({ monitor }: Dashboard): Routes {
  return new Hono<Env>().get('/health', async (c) => send(c, await monitor.health()));
}

export function metricsRoutes({ monitor }: Dashboard): Routes {
  return new Hono<Env>().get('/metrics', async (c) => send(c, await monitor.metrics()));
}

function send(c: Exchange, { status, type, body }: MonitorReply): Response {
  return c.body(body, status, { 'content-type': type });
}
