import { pause } from '@accession/service';
import type { Job } from './model/job.ts';
import type { JobStore } from './store.ts';

const POLL_MS = 500;

/**
 * Calls `onFinished` whenever a job that was no dry run has finished, and once at the start for the jobs that finished
 * while nobody watched. It polls the store, so it also sees the jobs of other processes.
 */
export async function watchFinishedJobs(jobs: JobStore, signal: AbortSignal, onFinished: () => void): Promise<void> {
  let [latest] = await jobs.list({ last: 1 });
  let open = await jobs.list({ unfinished: true });
  if (latest) onFinished();
  for (await pause(POLL_MS, signal); !signal.aborted; await pause(POLL_MS, signal)) {
    // A short job may begin and finish between two polls, and so never be seen as unfinished.
    const arrived = await jobsAfter(jobs, latest);
    const stillOpen = await jobs.list({ unfinished: true });
    const openIds = new Set(stillOpen.map(({ id }) => id));
    if ([...open, ...arrived].some(({ id, dryRun }) => !dryRun && !openIds.has(id))) onFinished();
    [latest, open] = [arrived.at(-1) ?? latest, stillOpen];
  }
}

/**
 * The known job may have gone, since another program deletes its requests. Then the numbers tell which jobs are newer.
 */
async function jobsAfter(jobs: JobStore, known: Job | undefined): Promise<Job[]> {
  for (let last = 1; ; last *= 8) {
    const recent = await jobs.list({ last });
    const at = recent.findIndex(({ id }) => id === known?.id);
    if (at >= 0) return recent.slice(at + 1);
    const since = recent.filter(({ number }) => number >= (known?.number ?? 0));
    if (since.length < last) return since;
  }
}
