import type { JobStore } from '@accession/jobs';
import { withDeadline } from '@accession/service';
import type { MiddlewareHandler } from 'hono';
import type { Env } from '../dashboard.ts';
import { Refusal } from '../refusal.ts';

const ANSWER_MS = 10_000;

/** A store that is away keeps its callers waiting for as long as it takes. So requests wait here, on one question. */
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
