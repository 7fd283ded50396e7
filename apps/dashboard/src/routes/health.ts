import { withDeadline } from '@accession/service';
import { Hono } from 'hono';
import type { Dashboard, Env, Routes } from '../dashboard.ts';

const ANSWER_MS = 3000;

export function healthRoutes({ jobs }: Dashboard): Routes {
  // A store that is away keeps its callers waiting, so all who ask meanwhile share one question.
  let asking: Promise<unknown> | undefined;
  return new Hono<Env>().get('/health', (c) => {
    asking ??= jobs.list({ last: 1 }).finally(() => {
      asking = undefined;
    });
    return withDeadline(asking, ANSWER_MS, 'the job store').then(
      () => c.json({ status: 'ok' }),
      () => c.json({ status: 'the job store does not answer' }, 503),
    );
  });
}
