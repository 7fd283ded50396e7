import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { dataFolder } from '@accession/disk';
import { type Job, type LeftInInbox, listLeftInInbox } from '@accession/jobs';
import type { Dashboard } from '../dashboard.ts';

/** The refused and broken files that still lie in the inbox as they were. */
export async function leftInInbox({ jobs, settings }: Dashboard): Promise<LeftInInbox[]> {
  const { inbox } = dataFolder(settings.ACCESSION_DATA);
  const noted = await listLeftInInbox(jobs);
  const found = await Promise.all(noted.map(({ path }) => stat(join(inbox, path)).catch(() => undefined)));
  return noted.filter(({ size, modifiedMs }, at) => found[at]?.size === size && found[at].mtimeMs === modifiedMs);
}

/** The files in the inbox that may be the job's delivery, newest first. An extractor renames a file that it has taken. */
export async function inboxFilesOf({ settings, uploads }: Dashboard, { id, origin }: Job): Promise<string[]> {
  const upload = await uploads.get(id);
  if (upload) return [uploads.pathOf(upload)];
  if (origin.kind !== 'delivery' || origin.inboxPath === undefined) return [];
  const path = join(dataFolder(settings.ACCESSION_DATA).inbox, origin.inboxPath);
  const files = (await isThere(path)) ? [path] : [];
  for (let number = 1; ; number++) {
    const taken = number === 1 ? `${path}.done` : `${path}.${number}.done`;
    if (!(await isThere(taken))) return files;
    files.unshift(taken);
  }
}

function isThere(path: string): Promise<boolean> {
  return stat(path).then(
    () => true,
    () => false,
  );
}
