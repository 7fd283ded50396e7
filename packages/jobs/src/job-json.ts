import { deliveryOf, entriesOf, GUARDS, type Job, requestOf, undoneBy } from './model/job.ts';
import { skipCounts, stepsOf } from './summary.ts';

/** What the command and the dashboard give as JSON. It has the same keys for every kind of job. */
export function jobJson(job: Job): Record<string, unknown> {
  const { id, state, total, counts, notes, error, pruned, createdAt, modifiedAt } = job;
  const origin = { delivery: deliveryOf(job), undoes: undoneBy(job), entries: entriesOf(job) };
  const request = requestOf(job);
  const force = request.allow.length === GUARDS.length;
  const progress = {
    state,
    total,
    counts,
    skippedBecause: skipCounts(job),
    notes,
    error: error?.message ?? null,
    pruned,
  };
  const profile = request.profile ? { name: request.profile.name, text: request.profile.text } : null;
  return { id, ...origin, ...request, profile, force, ...progress, rules: stepsOf(job), createdAt, modifiedAt };
}
