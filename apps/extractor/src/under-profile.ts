import { basename } from 'node:path';
import { isForCatalogue, type JobRequest } from '@accession/jobs';
import { isNameOfRejects } from '@accession/records';
import { type FileMeaning, meaningOf, readProfile } from '@accession/sources';

export interface Handing {
  /** The data folder. */
  readonly data: string;
  /** The delivery's files. */
  readonly paths: readonly string[];
  /** It is only a part of its source, whatever the profile says. */
  readonly isPartial?: boolean | undefined;
}

/** What was asked for, with what the source's profile adds. Throws `SourceWaits` while that profile is wrong. */
export async function underProfile(asked: JobRequest, { data, paths, isPartial }: Handing): Promise<JobRequest> {
  const profile = await readProfile(data, asked.source);
  if (!profile) return asked;
  const mayBeComplete = !isPartial && asked.operation === 'UPSERT' && isForCatalogue(asked);
  // What an archive holds shows only when it is read, and the reader then does the same.
  const meanings = paths.map((path) => meaningOf(profile.files, [basename(path)]));
  const isUsual = meanings.every(isReadAsUsual);
  const bringsRecords = isUsual || meanings.some(isReadAsUsual);
  const areRejects = paths.length > 0 && paths.every((path) => isNameOfRejects(basename(path)));
  return {
    ...asked,
    complete: bringsRecords && (asked.complete || (profile.complete === true && mayBeComplete && !areRejects)),
    encoding: asked.encoding ?? profile.encoding,
    profile: isUsual ? profile.stored : { ...profile.stored, meaning: JSON.stringify(meanings) },
  };
}

function isReadAsUsual({ deletes, ignore }: FileMeaning): boolean {
  return !deletes && !ignore;
}
