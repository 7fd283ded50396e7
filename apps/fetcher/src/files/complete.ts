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
import type { Fetching } from '../fetching.ts';
import type { Notes } from '../memory.ts';
import { localName } from '../remotes/names.ts';
import { Refused, type RemoteFile } from '../remotes/remote.ts';
import type { Vendor } from '../remotes/vendor.ts';
import { type Copy, download, sha256Of, tooLarge } from './download.ts';
import { olderEditions, successorsByName, warnOfUndatedEditions } from './editions.ts';
import { changesSince, type Offered } from './offer.ts';
import { takeEach } from './take-each.ts';

/** Gives the files that keep the delivery waiting. */
export async function takeComplete(
  vendor: Vendor,
  offer: readonly Offered[],
  fetching: Fetching,
): Promise<RemoteFile[]> {
  const { profile, memory, workplace } = fetching;
  if (!offer.some(({ isNew }) => isNew)) return [];
  const growing = offer.filter(({ isGrowing }) => isGrowing);
  if (growing.length > 0) return growing;

  const isList = ({ name }: Offered): boolean => meaningOf(profile.files, [name]).deletes !== undefined;
  const successors = successorsByName(offer.filter((file) => !isList(file)));
  const standing = offer.filter((file) => file.isNew || !(file.seen?.isOutdated && successors.has(file)));
  const records = standing.filter((file) => !isList(file));
  for (const file of records) if (!successors.has(file)) requireUsable(file, file.size);

  const copies = new Map<Offered, Copy>();
  const newRecords = records.filter(({ isNew }) => isNew);
  let waiting = await gather(vendor, newRecords, copies, fetching);
  if (waiting.length > 0) return waiting;
  if ([...copies].every(([file, { sha256 }]) => sha256 === file.seen?.sha256)) {
    for (const [file, { sha256 }] of copies)
      await workplace.remember(memory.noteOfFile(file, sha256, file.seen?.isOutdated));
    return takeEach(vendor, standing.filter(isList), fetching);
  }

  waiting = await gather(vendor, records, copies, fetching);
  if (waiting.length > 0) return waiting;
  const older = await olderEditions(copies, successors, fetching);
  for (const file of records) if (!older.has(file)) requireUsable(file, copies.get(file)?.size);

  const current = standing.filter((file) => !older.has(file));
  const firstOfRecords = current.findIndex((file) => !isList(file));
  waiting = await takeEach(vendor, current.slice(0, firstOfRecords), fetching);
  if (waiting.length > 0) return waiting;
  const members = current.slice(firstOfRecords).filter(({ size, fault }) => size !== 0 && !fault);
  waiting = await gather(vendor, members, copies, fetching);
  if (waiting.length > 0) return waiting;

  await warnOfUndatedEditions(
    members.flatMap((file) => (isList(file) ? [] : (copies.get(file) ?? []))),
    fetching,
  );

  // Downloading takes time, in which the vendor may have begun to replace the files.
  const changed = await changesSince(vendor, offer);
  if (changed.length > 0) return changed;
  const notes = [...older].map((file) => memory.noteOfFile(file, copies.get(file)?.sha256, true));
  await deliver(
    members.map((file) => [file, copies.get(file) as Copy]),
    Object.assign({}, ...notes),
    fetching,
  );
  return [];
}

function requireUsable({ name, fault }: Offered, size: number | undefined): void {
  if (fault) throw new Refused(fault);
  if (size !== 0) return;
  throw new Refused(
    `${localName(name)} is empty, so the delivery is not complete. If it is meant to be empty, ignore it under "files"`,
  );
}

/** Adds a copy of each file that has none yet. Gives the file that changed meanwhile, if one did. */
async function gather(
  vendor: Vendor,
  files: readonly Offered[],
  copies: Map<Offered, Copy>,
  fetching: Fetching,
): Promise<Offered[]> {
  const { MAX_ENTRIES, MAX_UNPACKED_SIZE } = fetching.settings;
  if (files.length > MAX_ENTRIES) {
    throw new Refused(`its delivery has ${files.length} files, more than the ${MAX_ENTRIES} that MAX_ENTRIES allows`);
  }
  const kept = await fetching.workplace.lastComplete();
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

async function keptCopy(file: Offered, kept: Map<string, string>, signal: AbortSignal): Promise<Copy | undefined> {
  const name = localName(file.name);
  const path = file.isNew ? undefined : kept.get(name);
  const sha256 = path && (await sha256Of(path, signal).catch(unlessAbsent));
  return path && sha256 && sha256 === file.seen?.sha256
    ? { path, name, size: (await stat(path)).size, sha256 }
    : undefined;
}

async function deliver(
  members: readonly [Offered, Copy][],
  others: Notes,
  { memory, workplace }: Fetching,
): Promise<void> {
  const [files, names, notes] = [[] as string[], new Set<string>(), { ...others }];
  for (const [file, copy] of members) {
    if (copy.size === 0) continue;
    // Links into different folders may end in the same name, and some disks tell no letter case.
    const below = names.has(copy.name.toLowerCase()) ? join(`.${files.length}`, copy.name) : copy.name;
    const path = join(workplace.draft, below);
    await mkdir(dirname(path), { recursive: true });
    await (dirname(copy.path) === workplace.downloads ? rename : linkOrCopy)(copy.path, path);
    names.add(copy.name.toLowerCase());
    files.push(below);
    Object.assign(notes, memory.noteOfFile(file, copy.sha256));
  }
  await workplace.deliver(files, false, notes);
}
