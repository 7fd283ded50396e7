import { basename } from 'node:path';
import { type ArchiveSettings, BadDelivery, entriesOf } from '@accession/archives';
import { isForCatalogue, type JobRequest } from '@accession/jobs';
import { clearlyHoldsNoRecords, isNameOfRejects } from '@accession/records';
import { type FileMeaning, meaningOf, type Profile, readProfile } from '@accession/sources';

export interface DeliveryFiles {
  /** The data folder. */
  readonly data: string;
  /** The delivery's files. */
  readonly paths: readonly string[];
  /**
   * If these are given, archives are opened now to see whether they hold records. Otherwise that shows when they are
   * read.
   */
  readonly settings?: ArchiveSettings;
  /** It is only a part of its source, whatever the profile says. */
  readonly isPartial?: boolean | undefined;
}

/** What was asked for, with what the source's profile adds. Throws `SourceWaits` while that profile is wrong. */
export async function underProfile(
  asked: JobRequest,
  { data, paths, settings, isPartial }: DeliveryFiles,
): Promise<JobRequest> {
  const profile = await readProfile(data, asked.source);
  if (!profile) return asked;
  const mayBeComplete = !isPartial && asked.operation === 'UPSERT' && isForCatalogue(asked);
  const meanings = paths.map((path) => meaningOf(profile.files, [basename(path)]));
  const isUsual = meanings.every(isReadAsUsual);
  const bringsRecords = isUsual || meanings.some(isReadAsUsual);
  const areRejects = paths.length > 0 && paths.every((path) => isNameOfRejects(basename(path)));
  const isSaidComplete = asked.complete || (profile.complete === true && mayBeComplete && !areRejects);
  const mayHoldOnlyLists = isSaidComplete && settings && profile.files.length > 0;
  return {
    ...asked,
    complete: isSaidComplete && bringsRecords && !(mayHoldOnlyLists && (await holdNoRecords(paths, profile, settings))),
    encoding: asked.encoding ?? profile.encoding,
    profile: isUsual ? profile.stored : { ...profile.stored, meaning: JSON.stringify(meanings) },
  };
}

function isReadAsUsual({ deletes, ignore }: FileMeaning): boolean {
  return !deletes && !ignore;
}

/** Whether the archives hold nothing but deletions, ignored files and the like of a README. It stops at any other entry. */
async function holdNoRecords(
  paths: readonly string[],
  { files }: Profile,
  settings: ArchiveSettings,
): Promise<boolean> {
  let isAnyNamed = false;
  try {
    for (const path of paths.filter((one) => isReadAsUsual(meaningOf(files, [basename(one)])))) {
      const isNamed = (names: readonly string[]): boolean =>
        !isReadAsUsual(meaningOf(files, [basename(path), ...names]));
      for await (const entry of entriesOf(path, { settings, openNested: true, staysClosed: isNamed })) {
        if (isNamed(entry.path)) isAnyNamed = true;
        else if (!(await clearlyHoldsNoRecords(entry.content, entry.path.at(-1) ?? basename(path)))) return false;
      }
    }
  } catch (error) {
    // Its job will say what is wrong with it.
    if (error instanceof BadDelivery) return false;
    throw error;
  }
  return isAnyNamed;
}
