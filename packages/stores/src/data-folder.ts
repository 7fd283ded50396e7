/*
 * A data folder names the job store that its dumps and its query API were made from. Without that, a lost `state/`, or a
 * forgotten MONGO_URI together with MU_SPARQL_ENDPOINT, would look like a first run, and empty stores would be published.
 */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UsageError } from '@accession/config';
import { dataFolder, unlessAbsent, writeWhole } from '@accession/disk';
import type { JobStore } from '@accession/jobs';

type Named = Pick<JobStore, 'identity' | 'location'>;

const FILE = '.job-store.json';

/** Throws a `UsageError` if the data folder belongs with another job store. Otherwise tells whether it names this one. */
export async function requireJobStore(jobs: JobStore, data: string): Promise<boolean> {
  const { root } = dataFolder(data);
  const text = await readFile(join(root, FILE), 'utf8').catch(unlessAbsent);
  const named: Named | undefined = text === undefined ? undefined : JSON.parse(text);
  if (!named || named.identity === jobs.identity) return named !== undefined;
  const fault =
    named.location === jobs.location
      ? `${jobs.location} is missing, or has been replaced by another: restore it from a backup`
      : `its job store is ${named.location}, and not ${jobs.location}: check MONGO_URI and MONGO_DATABASE`;
  throw new UsageError(
    `${root} has had jobs that this job store does not know; ${fault}. If that store is lost or you are leaving it, ` +
      '"accession rebuild --keep-catalogue" goes on from what the catalogue holds',
  );
}

/** The same, and has the folder name this job store from when that has a job. */
export async function claimDataFolder(jobs: JobStore, data: string): Promise<void> {
  if (!(await requireJobStore(jobs, data)) && (await jobs.list({ last: 1 })).length > 0) await nameJobStore(jobs, data);
}

export function nameJobStore({ identity, location }: JobStore, data: string): Promise<void> {
  return writeWhole(join(dataFolder(data).root, FILE), `${JSON.stringify({ identity, location } satisfies Named)}\n`);
}
