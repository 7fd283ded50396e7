import { pause } from '@accession/service';
import type { SeenFile } from '../fetch-history.ts';
import type { Fetching } from '../fetching.ts';
import { isUpload } from '../remotes/names.ts';
import { isSame, type RemoteFile } from '../remotes/remote.ts';
import type { Vendor } from '../remotes/vendor.ts';

export interface ListedFile extends RemoteFile {
  readonly seen: SeenFile | undefined;
  /** It may differ from what was last taken under its name. Only its bytes can tell for sure. */
  readonly isNew: boolean;
  /** It has changed between two looks, or is a recent upload under a temporary name. */
  readonly isGrowing: boolean;
}

const NAMES = new Intl.Collator('en', { numeric: true });
const RECENT_MS = 60_000;
const UPLOAD_GIVEN_UP_MS = 24 * 60 * 60 * 1000;
/** A complete delivery that is taken too early deletes records, so its files must stay unchanged for longer. */
const TIMES_FOR_COMPLETE = 3;

/** What the vendor has, in the order of its dates. If anything is new, it looks a second time after a pause. */
export async function listVendorFiles(vendor: Vendor, fetching: Fetching): Promise<ListedFile[]> {
  const { profile, settings, history, signal, onProgress } = fetching;
  const lastSeen = await history.readFiles();
  const listed = (file: RemoteFile, isGrowing: boolean): ListedFile => {
    const [seen, version] = [lastSeen(file), history.versionOf(file)];
    const isNew = !file.fault && !isUpload(file.name) && (version === undefined || version !== seen?.version);
    return { ...file, seen, isNew, isGrowing: isGrowing || isUpload(file.name) };
  };

  onProgress('looking for new files');
  const first = (await list(vendor)).map((file) => listed(file, false));
  if (!first.some(({ isNew }) => isNew)) return first;

  const needsLongerWait = profile.complete && first.some((file) => file.isNew && isYounger(file, RECENT_MS));
  onProgress('making sure that the new files are whole');
  await pause(settings.FETCH_SETTLE_SECONDS * 1000 * (needsLongerWait ? TIMES_FOR_COMPLETE : 1), signal);
  signal.throwIfAborted();
  const before = new Map(first.map((file) => [file.key, file]));
  const second = (await list(vendor)).map((file) => {
    const earlier = before.get(file.key);
    before.delete(file.key);
    if (!earlier || earlier.size !== file.size) return listed(file, true);
    if (earlier.version === file.version) return listed(file, false);
    return vendor.isWeb ? listed({ ...file, version: undefined, modifiedAt: undefined }, false) : listed(file, true);
  });
  // A file that has gone in between may be about to be replaced.
  const vanished = profile.complete ? [...before.values()].map((file) => listed(file, true)) : [];
  return inVendorsOrder([...second, ...vanished]);
}

/** The files that have come, changed or gone since the listing was made. */
export async function changesSince(vendor: Vendor, listing: readonly RemoteFile[]): Promise<RemoteFile[]> {
  const now = new Map((await list(vendor)).map((file) => [file.key, file]));
  const changed = listing.filter((file) => !isSame(file, now.get(file.key)));
  for (const { key } of listing) now.delete(key);
  return [...changed, ...now.values()];
}

async function list(vendor: Vendor): Promise<RemoteFile[]> {
  const files = await vendor.ask((remote) => remote.list());
  return files.filter((file) => !isUpload(file.name) || isYounger(file, UPLOAD_GIVEN_UP_MS));
}

/** Sorts by date. If any file has no date, all are sorted by name. */
function inVendorsOrder(files: readonly ListedFile[]): ListedFile[] {
  const hasDates = files.every(({ modifiedAt, fault }) => modifiedAt !== undefined || fault);
  const dateOf = ({ modifiedAt = 0 }: ListedFile): number => (hasDates ? modifiedAt : 0);
  return files.toSorted((a, b) => dateOf(a) - dateOf(b) || NAMES.compare(a.key, b.key));
}

function isYounger({ modifiedAt }: RemoteFile, ms: number): boolean {
  return modifiedAt !== undefined && Date.now() - modifiedAt < ms;
}
