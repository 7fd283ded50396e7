/*
 * A dump holds nothing of an unfinished job. So it is begun only while no job is partly loaded, and kept only if the
 * catalogue's marks are the same afterwards. Loading goes first: an export that a job has spoilt is written again. From
 * then on, or from when one job has followed another without a pause, it asks importers to begin no further bulk job. So a
 * stream of jobs cannot keep it waiting for ever.
 */
import { isDeepStrictEqual } from 'node:util';
import type { Catalogue, CatalogueMarks } from '@accession/catalogue';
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
import { pause } from '@accession/service';
import type { ExportSettings } from './settings.ts';

interface Adapters {
  readonly jobs: JobStore;
  readonly catalogue: Catalogue;
  readonly log: { info(message: string): void };
  /** The only ones whose jobs matter, where not all do. */
  readonly sources?: readonly string[] | undefined;
  /** What it means for the user if the waiting is in vain. */
  readonly otherwise?: string;
}

interface Waiting {
  readonly deadline: number;
  readonly tooLong: string;
  holdBack(): Promise<void>;
}

/** No dumps can be made now, and the old ones stay. */
export class JobUnfinished extends Error {
  override readonly name = 'JobUnfinished';
}

const DUMPS_STAY = 'the dumps stay as they were';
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
  const { jobs, otherwise = DUMPS_STAY } = adapters;
  const deadline = performance.now() + settings.EXPORT_WAIT_SECONDS * 1000;
  const tooLong = `after EXPORT_WAIT_SECONDS (${settings.EXPORT_WAIT_SECONDS})`;
  let hold: Lease | undefined;
  const holdBack = async (): Promise<void> => {
    hold ??= await Lease.take(jobs.leases, STILL_CATALOGUE_LEASE, settings.LEASE_SECONDS);
  };
  try {
    for (let attempt = 1; ; attempt++) {
      const before = await untilNoJobIsPartlyLoaded(adapters, { deadline, tooLong, holdBack }, signal);
      const written = await write(async () => isDeepStrictEqual(await catalogueMarksOf(adapters), before));
      if (written !== undefined) return written;
      if (attempt > 1 && performance.now() >= deadline) {
        const cause = causeOfChange(before, await catalogueMarksOf(adapters));
        throw new JobUnfinished(`${cause} changed the catalogue during the export ${tooLong}: ${otherwise}`);
      }
      await holdBack();
    }
  } finally {
    await hold?.release();
  }
}

async function catalogueMarksOf({ catalogue, sources }: Adapters): Promise<CatalogueMarks> {
  const { identity, marks } = await catalogue.readMarks();
  return { identity, marks: new Map([...marks].filter(([source]) => sources?.includes(source) ?? true)) };
}

function causeOfChange(before: CatalogueMarks, after: CatalogueMarks): string {
  const moved = [...after.marks].find(([source, mark]) => !isDeepStrictEqual(mark, before.marks.get(source)))?.[1];
  return moved ? `job ${shortId(jobOfChunk(moved.chunk))}` : 'a rebuild';
}

async function untilNoJobIsPartlyLoaded(
  adapters: Adapters,
  { deadline, tooLong, holdBack }: Waiting,
  signal: AbortSignal,
): Promise<CatalogueMarks> {
  const { jobs, log, sources, otherwise = DUMPS_STAY } = adapters;
  let awaited: string | undefined;
  for (let attendedAt = performance.now(); ; ) {
    // In this order, each write that the marks show is of a job that is listed, or has ended.
    const catalogueMarks = await catalogueMarksOf(adapters);
    const partly = (await jobs.list({ target: CATALOGUE, unfinished: true })).filter(
      (job) => (sources?.includes(job.source) ?? true) && hasWritten(job, catalogueMarks),
    );
    const [first] = partly;
    if (!first) return catalogueMarks;
    const job = `job ${shortId(first.id)} (${nameOf(first)})`;
    if (await isAnyAttended(jobs, partly)) attendedAt = performance.now();
    if (performance.now() - attendedAt >= UNATTENDED_MS) {
      const advice = `give its command again, or run "accession abort ${shortId(first.id)}"`;
      throw new JobUnfinished(`${job} is partly loaded, and nobody is loading it: ${otherwise}; ${advice}`);
    }
    if (performance.now() >= deadline) throw new JobUnfinished(`${job} is unfinished ${tooLong}: ${otherwise}`);
    if (!awaited) log.info(`waiting for ${job} to end`);
    awaited ??= first.id;
    if (first.id !== awaited) await holdBack();
    await pause(POLL_MS, signal);
    signal.throwIfAborted();
  }
}

function hasWritten(job: Job, { marks }: CatalogueMarks): boolean {
  return !job.dryRun && (changeCount(job) > 0 || jobOfChunk(marks.get(job.source)?.chunk ?? '') === job.id);
}

async function isAnyAttended(jobs: JobStore, partly: readonly Job[]): Promise<boolean> {
  for (const job of partly) if (await jobs.leases.isHeld(sourceLease(job))) return true;
  return false;
}
