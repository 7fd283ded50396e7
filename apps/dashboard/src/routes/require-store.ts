import type { JobStore } from '@accession/jobs';
import { withDeadline } from '@accession/service';
import type { MiddlewareHandler } from 'hono';
import type { Env } from '../dashboard.ts';
import { Refusal } from '../refusal.ts';

const ANSWER_MS = 10_000;

/**
 * A call to a job store that is away waits until the store is back. So that such calls do not pile up, all requests
 * share one small call here, and get 503 if it is not answered in time.
 */
export function requireStore(jobs: JobStore): MiddlewareHandler<Env> {
  let asking: Promise<unknown> | undefined;
  return async (_, next) => {
    asking ??= jobs.list({ last: 1 }).finally(() => {
      asking = undefined;
    });
    await withDeadline(asking, ANSWER_MS, 'the job store').catch(() => {
      throw new Refusal(503, 'the job store does not answer');
    });
    await next();
  };
}
