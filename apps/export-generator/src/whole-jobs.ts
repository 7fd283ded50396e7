/*
 * A dump holds nothing of an unfinished job. So it is begun only while no job is partly loaded, and kept only if the
 * catalogue's marks are the same afterwards. Loading goes first: an export that a job has spoilt is written again. From
 * then on it asks importers to begin no bulk job meanwhile, so that a stream of jobs cannot spoil it for ever.
 */
import { isDeepStrictEqual } from 'node:util';
import type { Catalogue, Standing } from '@accession/catalogue';
import {
  CATALOGUE,
  changeCount,
  type Job,
  type JobStore,
  jobOfChunk,
  Lease,
  nameOf,
  STILL_CATALOGUE_LEASE,
  shortId,
  sourceLease,
} from '@accession/jobs';
import type { Logger } from '@accession/logger';
import { pause } from '@accession/service';
import type { ExportSettings } from './settings.ts';

interface Adapters {
  readonly jobs: JobStore;
  readonly catalogue: Catalogue;
  readonly log: Logger;
}

/** No dumps can be made now, and the old ones stay. */
export class JobUnfinished extends Error {
  override readonly name = 'JobUnfinished';
}

const POLL_MS = 200;
/** An importer lets go of a source for a moment when it makes way for a prio job, or is restarted. */
const UNATTENDED_MS = 2000;

/** `write` ends by asking `isStill`, and gives `undefined` if the answer is no. */
export async function betweenJobs<T>(
  adapters: Adapters,
  settings: Pick<ExportSettings, 'EXPORT_WAIT_SECONDS' | 'LEASE_SECONDS'>,
  signal: AbortSignal,
  write: (isStill: () => Promise<boolean>) => Promise<T | undefined>,
): Promise<T> {
  const { jobs, catalogue } = adapters;
  const deadline = performance.now() + settings.EXPORT_WAIT_SECONDS * 1000;
  const tooLong = `after EXPORT_WAIT_SECONDS (${settings.EXPORT_WAIT_SECONDS})`;
  for (let attempt = 1; ; attempt++) {
    const before = await untilNoJobIsPartlyLoaded(adapters, { deadline, tooLong }, signal);
    const hold = attempt > 1 ? await Lease.take(jobs.leases, STILL_CATALOGUE_LEASE, settings.LEASE_SECONDS) : undefined;
    const isStill = async (): Promise<boolean> => isDeepStrictEqual(await catalogue.standing(), before);
    const written = await write(isStill).finally(() => hold?.release());
    if (written !== undefined) return written;
    if (attempt > 1 && performance.now() >= deadline) {
      const { marks } = await catalogue.standing();
      const moved = [...marks].find(([source, mark]) => !isDeepStrictEqual(mark, before.marks.get(source)))?.[1];
      const job = moved ? `job ${shortId(jobOfChunk(moved.chunk))}` : 'a rebuild';
      throw new JobUnfinished(`${job} changed the catalogue during the export ${tooLong}: the dumps stay as they were`);
    }
  }
}

async function untilNoJobIsPartlyLoaded(
  { jobs, catalogue, log }: Adapters,
  { deadline, tooLong }: { readonly deadline: number; readonly tooLong: string },
  signal: AbortSignal,
): Promise<Standing> {
  for (let round = 0, attendedAt = performance.now(); ; round++) {
    // In this order, each write that the marks show is of a job that is listed, or has ended.
    const standing = await catalogue.standing();
    const partly = (await jobs.list({ target: CATALOGUE, unfinished: true })).filter((job) =>
      hasWritten(job, standing),
    );
    const [first] = partly;
    if (!first) return standing;
    const job = `job ${shortId(first.id)} (${nameOf(first)})`;
    if (await isAnyAttended(jobs, partly)) attendedAt = performance.now();
    if (performance.now() - attendedAt >= UNATTENDED_MS) {
      const advice = `give its command again, or run "accession abort ${shortId(first.id)}"`;
      throw new JobUnfinished(
        `${job} is partly loaded, and nobody is loading it: the dumps stay as they were; ${advice}`,
      );
    }
    if (performance.now() >= deadline)
      throw new JobUnfinished(`${job} is unfinished ${tooLong}: the dumps stay as they were`);
    if (round === 0) log.info(`waiting for ${job} to end`);
    await pause(POLL_MS, signal);
    signal.throwIfAborted();
  }
}

function hasWritten(job: Job, { marks }: Standing): boolean {
  return !job.dryRun && (changeCount(job) > 0 || jobOfChunk(marks.get(job.source)?.chunk ?? '') === job.id);
}

async function isAnyAttended(jobs: JobStore, partly: readonly Job[]): Promise<boolean> {
  for (const job of partly) if (await jobs.leases.isHeld(sourceLease(job))) return true;
  return false;
}
