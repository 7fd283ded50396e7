/*
 * Under `complete: true`, a delivery must be all that the source holds. So when one of the vendor's files has changed,
 * the delivery has the unchanged ones too, from our last copy where that is still right. Only older editions are left out.
 *
 * Lists of deletions are never complete. One that is newer than some file of records is read at its place among them,
 * each time, or an unchanged file would bring back what the list has deleted. Any other is a delivery of its own.
 */
import { mkdir, rename, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { linkOrCopy, unlessAbsent } from '@accession/disk';
import { meaningOf } from '@accession/sources';
import type { NewFacts } from '../fetch-history.ts';
import type { Fetching } from '../fetching.ts';
import { localName } from '../remotes/names.ts';
import { Refused, type RemoteFile } from '../remotes/remote.ts';
import type { Vendor } from '../remotes/vendor.ts';
import { type Copy, download, sha256Of, tooLarge } from './download.ts';
import { olderEditions, successorsByName, warnOfUndatedEditions } from './editions.ts';
import { changesSince, type ListedFile } from './listing.ts';
import { takeEach } from './take-each.ts';

/** Makes the complete delivery, if anything has changed. Gives the files that keep it waiting. */
export async function takeComplete(
  vendor: Vendor,
  listing: readonly ListedFile[],
  fetching: Fetching,
): Promise<RemoteFile[]> {
  const { profile, history, staging } = fetching;
  if (!listing.some(({ isNew }) => isNew)) return [];
  const growing = listing.filter(({ isGrowing }) => isGrowing);
  if (growing.length > 0) return growing;

  const isList = ({ name }: ListedFile): boolean => meaningOf(profile.files, [name]).deletes !== undefined;
  const successors = successorsByName(listing.filter((file) => !isList(file)));
  const relevant = listing.filter((file) => file.isNew || !(file.seen?.isOutdated && successors.has(file)));
  const records = relevant.filter((file) => !isList(file));
  for (const file of records) if (!successors.has(file)) requireUsable(file, file.size);

  // Only the files that look new are downloaded at first. If their bytes are as before, there is no complete delivery.
  const copies = new Map<ListedFile, Copy>();
  const newRecords = records.filter(({ isNew }) => isNew);
  let waiting = await addCopies(vendor, newRecords, copies, fetching);
  if (waiting.length > 0) return waiting;
  if ([...copies].every(([file, { sha256 }]) => sha256 === file.seen?.sha256)) {
    for (const [file, { sha256 }] of copies)
      await staging.saveFacts(history.factsOfFile(file, sha256, file.seen?.isOutdated));
    return takeEach(vendor, relevant.filter(isList), fetching);
  }

  waiting = await addCopies(vendor, records, copies, fetching);
  if (waiting.length > 0) return waiting;
  const older = await olderEditions(copies, successors, fetching);
  for (const file of records) if (!older.has(file)) requireUsable(file, copies.get(file)?.size);

  // Lists that are older than every file of records are deliveries of their own. The later ones join the complete
  // delivery.
  const current = relevant.filter((file) => !older.has(file));
  const firstOfRecords = current.findIndex((file) => !isList(file));
  waiting = await takeEach(vendor, current.slice(0, firstOfRecords), fetching);
  if (waiting.length > 0) return waiting;
  const members = current.slice(firstOfRecords).filter(({ size, fault }) => size !== 0 && !fault);
  waiting = await addCopies(vendor, members, copies, fetching);
  if (waiting.length > 0) return waiting;

  await warnOfUndatedEditions(
    members.flatMap((file) => (isList(file) ? [] : (copies.get(file) ?? []))),
    fetching,
  );

  // Downloading takes time, in which the vendor may have begun to replace the files.
  const changed = await changesSince(vendor, listing);
  if (changed.length > 0) return changed;
  const newFacts = [...older].map((file) => history.factsOfFile(file, copies.get(file)?.sha256, true));
  await deliver(
    members.map((file) => [file, copies.get(file) as Copy]),
    Object.assign({}, ...newFacts),
    fetching,
  );
  return [];
}

function requireUsable({ name, fault }: ListedFile, size: number | undefined): void {
  if (fault) throw new Refused(fault);
  if (size !== 0) return;
  throw new Refused(
    `${localName(name)} is empty, so the delivery is not complete. If it is meant to be empty, ignore it under "files"`,
  );
}

/** Adds a copy of each file that has none yet. Gives the file that changed meanwhile, if one did. */
async function addCopies(
  vendor: Vendor,
  files: readonly ListedFile[],
  copies: Map<ListedFile, Copy>,
  fetching: Fetching,
): Promise<ListedFile[]> {
  const { MAX_ENTRIES, MAX_UNPACKED_SIZE } = fetching.settings;
  if (files.length > MAX_ENTRIES) {
    throw new Refused(`its delivery has ${files.length} files, more than the ${MAX_ENTRIES} that MAX_ENTRIES allows`);
  }
  const kept = await fetching.staging.lastComplete();
  let room = [...copies.values()].reduce((left, { size }) => left - size, MAX_UNPACKED_SIZE);
  for (const file of files.filter((one) => !copies.has(one))) {
    const copy = (await keptCopy(file, kept, fetching.signal)) ?? (await download(vendor, file, room, fetching));
    if (!copy) return [file];
    room -= copy.size;
    if (room < 0) throw tooLarge(file, fetching);
    copies.set(file, copy);
  }
  return [];
}

async function keptCopy(file: ListedFile, kept: Map<string, string>, signal: AbortSignal): Promise<Copy | undefined> {
  const name = localName(file.name);
  const path = file.isNew ? undefined : kept.get(name);
  const sha256 = path && (await sha256Of(path, signal).catch(unlessAbsent));
  return path && sha256 && sha256 === file.seen?.sha256
    ? { path, name, size: (await stat(path)).size, sha256 }
    : undefined;
}

async function deliver(
  members: readonly [ListedFile, Copy][],
  others: NewFacts,
  { history, staging }: Fetching,
): Promise<void> {
  const [files, names, newFacts] = [[] as string[], new Set<string>(), { ...others }];
  for (const [file, copy] of members) {
    if (copy.size === 0) continue;
    // Links into different folders may end in the same name, and some disks tell no letter case.
    const below = names.has(copy.name.toLowerCase()) ? join(`.${files.length}`, copy.name) : copy.name;
    const path = join(staging.draft, below);
    await mkdir(dirname(path), { recursive: true });
    await (dirname(copy.path) === staging.downloads ? rename : linkOrCopy)(copy.path, path);
    names.add(copy.name.toLowerCase());
    files.push(below);
    Object.assign(newFacts, history.factsOfFile(file, copy.sha256));
  }
  await staging.deliver(files, false, newFacts);
}
