/*
 * A vendor of complete deliveries may leave `all-202601.mrc` on the server when it adds `all-202602.mrc`. Taken together,
 * the two would never delete a record. But `books_2026_01.mrc` and `books_2026_02.mrc` may be two parts of one delivery.
 * So a later date in the name makes a new edition only where the file has also come later.
 */
import type { Offered } from './offer.ts';

/** A year and a month, and perhaps a day and a time: 202603, 2026-03-01, 20260301T0500. */
const DATE = /(?<!\d)(?:19|20)\d\d([-_.]?)(?:0[1-9]|1[0-2])(?:\1[0-3]\d(?:[-_T]?\d{4}(?:\d\d)?)?)?(?!\d)/;
const APART_MS = 12 * 60 * 60 * 1000;

type File = Pick<Offered, 'name' | 'modifiedAt' | 'seen'>;

interface Dated<F> {
  readonly file: F;
  readonly date: string;
  /** The name without its date. */
  readonly title: string;
  /** The same without any number, which all parts of an edition share. */
  readonly series: string;
}

/** A third part of January goes with January's other parts, also where February has only two. */
export function olderEditions<F extends File>(files: readonly F[]): Set<F> {
  const dated = files.flatMap((file) => datedOf(file) ?? []).sort((a, b) => (a.date < b.date ? -1 : 1));
  const newest = new Map(dated.map((one) => [one.title, one]));
  const replaced = dated.filter((one) => replaces(newest.get(one.title) ?? one, one));
  const editionOf = ({ series, date }: Dated<F>): string => `${date} ${series}`;
  const gone = new Set(replaced.map(editionOf));
  const older = dated.filter((one) => gone.has(editionOf(one))).map(({ file }) => file);
  return new Set([...older, ...files.filter(({ seen }) => seen?.isOutdated)]);
}

function replaces({ file: newer, date }: Dated<File>, { file: older, date: olderDate }: Dated<File>): boolean {
  if (date === olderDate) return false;
  if (older.seen) return !newer.seen;
  return (newer.modifiedAt ?? 0) - (older.modifiedAt ?? Number.POSITIVE_INFINITY) >= APART_MS;
}

function datedOf<F extends File>(file: F): Dated<F> | undefined {
  const date = DATE.exec(file.name)?.[0].replace(/\D/g, '');
  const title = file.name.replace(DATE, '/');
  return date === undefined ? undefined : { file, date, title, series: title.replace(/\d+/g, '') };
}
