import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { FeedChange, JobStore } from '@accession/jobs';
import { hasSource } from '@accession/publishing';
import { type Edition, haveSameVisibility, readEdition, readState } from '../editions.ts';
import type { HeaderIndex } from './header-index.ts';

/** Other requests wait while this many are written. */
const ROWS_AT_ONCE = 1000;

/** Brings the index to the latest edition. It may be stopped or killed at any point. */
export async function catchUp(index: HeaderIndex, jobs: JobStore, signal: AbortSignal): Promise<void> {
  await emptyIfOfAnotherStore(index, jobs);
  const { edition: latest } = await readState(jobs);
  for (let { edition } = index.progress(); edition < latest.number; { edition } = index.progress()) {
    const [before, next] = await Promise.all([readEdition(jobs, edition), readEdition(jobs, edition + 1)]);
    await takeChanges(index, jobs, next, signal);
    await stampHeaders(index, before, next, signal);
    index.finish(next.number, next.time);
  }
}

/** The job store may be another one by now, or have been restored from a backup. */
async function emptyIfOfAnotherStore(index: HeaderIndex, jobs: JobStore): Promise<void> {
  const { store, edition, time, position } = index.progress();
  const { edition: latest } = await readState(jobs);
  const isOurs =
    store === jobs.identity &&
    edition <= latest.number &&
    position <= latest.position &&
    (await readEdition(jobs, edition)).time === time;
  if (!isOurs) index.empty(jobs.identity);
}

async function takeChanges(index: HeaderIndex, jobs: JobStore, edition: Edition, signal: AbortSignal): Promise<void> {
  const range = { after: index.progress().position, until: edition.position };
  if (range.after >= range.until) return;
  const changes: FeedChange[] = [];
  for await (const change of jobs.feed.read(range)) {
    if (changes.push(change) < ROWS_AT_ONCE) continue;
    index.take(edition.number, changes.splice(0));
    await yieldToRequests(signal);
  }
  index.take(edition.number, changes);
}

async function stampHeaders(index: HeaderIndex, before: Edition, edition: Edition, signal: AbortSignal): Promise<void> {
  const rules = {
    time: edition.time,
    listed: index.sources().filter((source) => hasSource(edition.scope, source)),
    newAfter: before.position,
    wasPublicThroughout: haveSameVisibility(before, edition),
    hidesOtherFields: !isDeepStrictEqual(before.scope.hide, edition.scope.hide),
  };
  const first = isDeepStrictEqual(before.scope, edition.scope) ? before.position : 0;
  for (let after = first; after < edition.position; after += ROWS_AT_ONCE) {
    index.stamp(edition.number, { ...rules, after, until: after + ROWS_AT_ONCE });
    await yieldToRequests(signal);
  }
}

async function yieldToRequests(signal: AbortSignal): Promise<void> {
  await setImmediate();
  signal.throwIfAborted();
}
