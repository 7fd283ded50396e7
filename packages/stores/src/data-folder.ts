/*
 * A data folder names the job store that its dumps and its query API were made from. Without that, a lost `state/`, or a
 * forgotten MONGO_URI together with MU_SPARQL_ENDPOINT, would look like a first run, and empty stores would be published.
 */
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UsageError } from '@accession/config';
import { dataFolder, removeDeadPartFiles, unlessAbsent, writeWhole } from '@accession/disk';
import type { JobStore } from '@accession/jobs';

type JobStoreName = Pick<JobStore, 'identity' | 'location'>;

const FILE = '.job-store.json';

/** Throws a `UsageError` if the data folder belongs with another job store. Otherwise tells whether it names this one. */
export async function requireJobStore(jobs: JobStore, data: string): Promise<boolean> {
  const { root } = dataFolder(data);
  const named = await readJson<JobStoreName>(join(root, FILE));
  if (named?.identity === jobs.identity) return true;
  const refusal = (fault: string): UsageError =>
    new UsageError(
      `${root} has had jobs that this job store does not know; ${fault}. If that store is lost or you are leaving it, ` +
        '"accession rebuild --keep-catalogue" goes on from what the catalogue holds',
    );
  if (named?.location === jobs.location) {
    throw refusal(`${jobs.location} is missing, or has been replaced by another: restore it from a backup`);
  }
  if (named)
    throw refusal(`its job store is ${named.location}, and not ${jobs.location}: check MONGO_URI and MONGO_DATABASE`);
  // The dumps are looked at first, since a first job may be loaded and published meanwhile.
  if (!(await hasDumpsOfCatalogue(data))) return false;
  if (await hasJobs(jobs)) return false;
  throw refusal(`${jobs.location} is empty: check MONGO_URI and MONGO_DATABASE, or restore it from a backup`);
}

/** For a command that found no job store. Throws a `UsageError` if the data folder belongs with one. */
export async function requireNoJobStore(data: string): Promise<void> {
  const { root } = dataFolder(data);
  const named = await readJson<JobStoreName>(join(root, FILE));
  if (named)
    throw new UsageError(`${root} belongs with the job store ${named.location}, which is not there: check MONGO_URI`);
}

/** Like `requireJobStore`, and also binds the data folder to this job store once the store has a job. */
export async function claimDataFolder(jobs: JobStore, data: string): Promise<void> {
  if (!(await requireJobStore(jobs, data)) && (await hasJobs(jobs))) await bindDataFolder(jobs, data);
}

export async function bindDataFolder({ identity, location }: JobStore, data: string): Promise<void> {
  const { root } = dataFolder(data);
  await removeDeadPartFiles(root);
  await writeWhole(join(root, FILE), `${JSON.stringify({ identity, location } satisfies JobStoreName)}\n`);
}

async function hasJobs(jobs: JobStore): Promise<boolean> {
  return (await jobs.list({ last: 1 })).length > 0;
}

/**
 * A dump with records shows that there have been jobs, even in a folder that names no job store. Only a dump of the
 * whole catalogue counts, and only that kind has a revision.
 */
async function hasDumpsOfCatalogue(data: string): Promise<boolean> {
  const { exports } = dataFolder(data);
  for (const name of (await readdir(exports).catch(unlessAbsent)) ?? []) {
    if (!name.endsWith('-latest.json')) continue;
    const manifest = await readJson<{ revision: unknown; dumps: { entities: number }[] }>(join(exports, name));
    if (manifest?.revision && manifest.dumps.some(({ entities }) => entities > 0)) return true;
  }
  return false;
}

async function readJson<T>(path: string): Promise<T | undefined> {
  const text = await readFile(path, 'utf8').catch(unlessAbsent);
  return text === undefined ? undefined : JSON.parse(text);
}
