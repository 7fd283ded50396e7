import { isDeadProcess } from '@accession/disk';
import type { Job, JobStore } from '@accession/jobs';
import type { Logger } from '@accession/logger';
import { pause } from '@accession/service';
import type { ExportSettings } from './settings.ts';

const POLL_MS = 200;

/** Waits while an importer is in the middle of a job, so that a dump does not hold half of a delivery. */
export async function waitForLoadingJobs(
  { jobs, log }: { readonly jobs: JobStore; readonly log: Logger },
  settings: Pick<ExportSettings, 'EXPORT_WAIT_SECONDS' | 'LEASE_SECONDS'>,
  signal: AbortSignal,
): Promise<void> {
  const deadline = Date.now() + settings.EXPORT_WAIT_SECONDS * 1000;
  for (let round = 0; ; round++) {
    const begun = (await jobs.list({ target: 'catalogue', unfinished: true })).filter(isBegun);
    if (begun.length === 0) return;
    const ids = begun.map(({ id }) => id).join(', ');
    if (!begun.some((job) => isBeingLoaded(job, settings.LEASE_SECONDS))) {
      return log.warn(`nobody is loading the unfinished job ${ids}: the dumps hold the part that is loaded`);
    }
    if (Date.now() >= deadline) {
      const waited = `EXPORT_WAIT_SECONDS (${settings.EXPORT_WAIT_SECONDS})`;
      return log.warn(`job ${ids} is still loading after ${waited}: the dumps hold the part that is loaded`);
    }
    if (round === 0) log.info(`waiting for job ${ids} to finish loading`);
    await pause(POLL_MS, signal);
    signal.throwIfAborted();
  }
}

function isBegun(job: Job): boolean {
  return !job.dryRun && holdersOf(job).length > 0;
}

// Of a holder on another machine, all that can be seen is whether it still commits chunks.
function isBeingLoaded(job: Job, leaseSeconds: number): boolean {
  const isMoving = Date.now() - Date.parse(job.modifiedAt) < 2 * leaseSeconds * 1000;
  return isMoving && !holdersOf(job).every(isDeadProcess);
}

function holdersOf(job: Job): string[] {
  return Object.values(job.parts).flatMap(({ holder }) => holder ?? []);
}
