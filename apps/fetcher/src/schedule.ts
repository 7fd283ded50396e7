import { sourceKey } from '@accession/decisions';
import { counter, type Monitor, messageOf, pause, untilDone } from '@accession/service';
import { readProfile, SourceWaits } from '@accession/sources';
import { type DueTime, DueTimes, dueTime, isScheduled } from './due-times.ts';
import { type FetcherAdapters, type FetchResult, fetchingLease, fetchSource } from './fetch-source.ts';
import type { FetchedProfile } from './fetching.ts';
import type { FetchSettings } from './settings.ts';

const POLL_MS = 500;
const READ_PROFILES_MS = 5000;
const MOST_AT_ONCE = 8;

/**
 * Fetches each source at the times of its profile's `every`, until the signal fires. A time that passed while nothing
 * was running is made up for at once.
 */
export async function fetchOnSchedule(
  adapters: FetcherAdapters & { readonly monitor: Monitor },
  settings: FetchSettings,
  signal: AbortSignal,
): Promise<void> {
  const { jobs, log, monitor } = adapters;
  const data = settings.ACCESSION_DATA;
  const fetches = counter('accession_fetches_total', 'Fetches that this process has ended.', {
    label: 'result',
    values: ['done', 'failed'],
  });
  monitor.add(fetches);
  const running = new Map<string, Promise<void>>();
  const timetable = new DueTimes(jobs.facts, data);
  let dueTimes: DueTime[] = [];
  let readAt = Number.NEGATIVE_INFINITY;

  const fetchIfDue = async (source: string): Promise<void> => {
    const profile = await scheduledProfile(data, source);
    // Another fetcher may be fetching it now, or may have done so since the due times were read.
    if (!profile || (await jobs.leases.isHeld(fetchingLease(source)))) return;
    if ((await dueTime(jobs.facts, source, profile)) > Date.now()) return;
    const result = await fetchSource(adapters, settings, { source, profile, signal });
    fetches.count(result.failure === undefined ? 'done' : 'failed');
    logResult(adapters, source, result);
    dueTimes.push({ source, dueAt: await dueTime(jobs.facts, source, profile) });
  };

  const start = (source: string): void => {
    dueTimes = dueTimes.filter((other) => other.source !== source);
    const work = fetchIfDue(source).catch((error) => {
      if (!signal.aborted) log.error({ source }, `its fetch broke off: ${messageOf(error)}`);
    });
    running.set(
      sourceKey(source),
      work.finally(() => running.delete(sourceKey(source))),
    );
  };

  await untilDone('looking for sources to fetch', { log, signal }, async () => {
    for (; !signal.aborted; await pause(POLL_MS, signal)) {
      if (performance.now() - readAt > READ_PROFILES_MS) {
        dueTimes = await timetable.read();
        readAt = performance.now();
      }
      const now = Date.now();
      for (const { source } of dueTimes.filter(({ dueAt }) => dueAt <= now).sort((a, b) => a.dueAt - b.dueAt)) {
        if (running.size < MOST_AT_ONCE && !running.has(sourceKey(source))) start(source);
      }
    }
  });
  await Promise.all(running.values());
}

export function logResult(
  { log }: FetcherAdapters,
  source: string,
  { delivered, waiting, failure }: FetchResult,
): void {
  if (failure !== undefined) log.error({ source }, `its fetch failed: ${failure}`);
  if (delivered.length > 0) log.info({ source, deliveries: delivered.length }, 'fetched');
  if (waiting.length > 0) log.info({ source, file: waiting[0] }, 'a file is still changing, and waits');
}

async function scheduledProfile(data: string, source: string): Promise<FetchedProfile | undefined> {
  try {
    const profile = await readProfile(data, source);
    return isScheduled(profile) ? profile : undefined;
  } catch (error) {
    if (error instanceof SourceWaits) return undefined;
    throw error;
  }
}
