/*
 * A vendor of complete deliveries may leave `all-202601.mrc` on the server when it adds `all-202602.mrc`. Taken together,
 * the two would never delete a record. But they may also be two parts, and leaving one out would delete all that it holds.
 * So names only say which files to compare. A file is an older edition if the later files have most of its records, and a
 * part if they have hardly any. Anything between needs a person.
 */
import type { Fetching } from '../fetching.ts';
import { Refused } from '../remotes/remote.ts';
import type { Copy } from './download.ts';
import type { ListedFile } from './listing.ts';
import { idsAmong, sampleOfIds } from './record-ids.ts';

/** A year and a month, and perhaps a day and a time: 202603, 2026-03-01, 20260301T0500. */
const DATE = /(?<!\d)(?:19|20)\d\d([-_.]?)(?:0[1-9]|1[0-2])(?:\1[0-3]\d(?:[-_T]?\d{4}(?:\d\d)?)?)?(?!\d)/;

const MONTH_NAME =
  /(?<![a-z])(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)(?![a-z])/g;

/** Shares of a file's records that the later files have. Another number in the name may mean another collection. */
const SHARE = { mostForPart: 0.1, leastForSameName: 0.5, leastForOtherNumber: 1 };

/** The files that may have taken the place of one with an earlier date in its name. */
export interface Successors<File> {
  readonly files: readonly File[];
  /** One of them differs from it in nothing but the date. */
  readonly hasSameName: boolean;
}

/** Other numbers in the names are ignored, since February's two parts may replace January's three. */
export function successorsByName<File extends Pick<ListedFile, 'name'>>(
  files: readonly File[],
): Map<File, Successors<File>> {
  const dated = files.flatMap((file) => {
    const [date, title] = [DATE.exec(file.name)?.[0].replace(/\D/g, ''), file.name.replace(DATE, '/')];
    return date === undefined ? [] : { file, date, title, series: title.replace(/\d+/g, '') };
  });
  dated.sort((a, b) => (a.date < b.date ? -1 : 1));
  const newest = [...new Map(dated.map((one) => [one.title, one])).values()];
  const successors = new Map<File, Successors<File>>();
  for (const { file, date, title, series } of dated) {
    const later = newest.filter((other) => other.series === series && other.date > date);
    const hasSameName = later.some((other) => other.title === title);
    if (later.length > 0) successors.set(file, { files: later.map((other) => other.file), hasSameName });
  }
  return successors;
}

/** Those of the copied files that later ones have replaced. Each file is read at most twice. */
export async function olderEditions(
  copies: ReadonlyMap<ListedFile, Copy>,
  successors: ReadonlyMap<ListedFile, Successors<ListedFile>>,
  fetching: Fetching,
): Promise<Set<ListedFile>> {
  const older = new Set<ListedFile>();
  const doubts: { file: ListedFile; name: string; sample: string[]; later: Successors<ListedFile> }[] = [];
  for (const [file, copy] of copies) {
    const later = successors.get(file);
    if (!later) continue;
    if (file.seen?.isOutdated && file.seen.sha256 === copy.sha256) older.add(file);
    else doubts.push({ file, name: copy.name, sample: await sampleOfIds(copy, fetching), later });
  }

  const sampled = new Set(doubts.flatMap(({ sample }) => sample));
  const found = new Map<ListedFile, Set<string>>();
  for (const file of new Set(doubts.flatMap(({ later }) => later.files))) {
    const copy = copies.get(file);
    if (copy) found.set(file, await idsAmong(sampled, copy, fetching));
  }

  for (const { file, name, sample, later } of doubts) {
    const shared = sample.filter((id) => later.files.some((other) => found.get(other)?.has(id)));
    if (isReplaced(name, shared.length / (sample.length || 1), later, fetching)) older.add(file);
  }
  return older;
}

/**
 * Names such as `all-jan.mrc` or `all-17.mrc` do not say which file is the later, or that either replaces the other.
 * So both stay, and a person is told if the next on the server has most of the records of the one before it.
 */
export async function warnOfUndatedEditions(copies: readonly Copy[], fetching: Fetching): Promise<void> {
  const lastOfSeries = new Map<string, Copy>();
  for (const copy of copies.filter(({ name }) => !DATE.test(name))) {
    const series = copy.name.toLowerCase().replace(MONTH_NAME, '').replace(/\d+/g, '');
    const earlier = lastOfSeries.get(series);
    lastOfSeries.set(series, copy);
    if (!earlier) continue;
    const sample = new Set(await sampleOfIds(earlier, fetching));
    const share = (await idsAmong(sample, copy, fetching)).size / (sample.size || 1);
    if (share < SHARE.leastForSameName) continue;
    fetching.log.warn(
      `${copy.name} has ${Math.floor(share * 100)}% of the records in ${earlier.name}, and both are in the delivery. ` +
        'If one is an older edition, ignore it under "files": it keeps its records from being deleted',
    );
  }
}

function isReplaced(name: string, share: number, later: Successors<ListedFile>, { allow, log }: Fetching): boolean {
  if (share <= SHARE.mostForPart) {
    log.warn(`${name} stays in the delivery, since the files with later dates in their names lack its records`);
    return false;
  }
  if (
    share < (later.hasSameName ? SHARE.leastForSameName : SHARE.leastForOtherNumber) &&
    !allow.includes('deletions')
  ) {
    throw new Refused(
      `files with later dates in their names have only ${Math.floor(share * 100)}% of the records in ${name}. ` +
        'If they replace it, fetch with --allow deletions. If not, take "complete" out of the profile',
    );
  }
  log.info(`${name} is left out, since a later edition has its records`);
  return true;
}
