import { hash } from 'node:crypto';
import { isKeySegment } from '@accession/storage';

/** A day in UTC, like `2016-04-21`. Days sort as text. */
export type Day = string;

export const INDEX_KEY = 'index.json';
export const SCOPES_KEY = 'scopes.json';
export const DAYS_PREFIX = 'collected/';
const VIEW_FILE = 'events.json';

/** Leaves room for the longest source in S3's 1,024 bytes. */
const MOST_DOI_BYTES = 700;

/** The part of a key between the day and `events.json`, like `sources/twitter/`. */
export type View = string;
export const DAY_VIEW: View = '';

export function dayPrefix(day: Day): string {
  return `${DAYS_PREFIX}${day}/`;
}

export function viewKey(day: Day, view: View): string {
  return dayPrefix(day) + view + VIEW_FILE;
}

export function dayViewKey(day: Day): string {
  return viewKey(day, DAY_VIEW);
}

/** While this file is there, the day's views may be of deposits that the archive has since replaced. */
export function outdatedKey(day: Day): string {
  return `${dayPrefix(day)}outdated.json`;
}

/** The file that stands for all of a day's views, where they are not plain files. */
export function packKey(day: Day): string {
  return `${dayPrefix(day)}events.pack`;
}

/** The day and the view that a key names, if it names a view. */
export function placeOf(key: string): { day: Day; view: View } | undefined {
  const [, day, view] = /^collected\/(\d{4}-\d\d-\d\d)\/((?:sources|works)\/.+\/|)events\.json$/s.exec(key) ?? [];
  return day === undefined || view === undefined ? undefined : { day, view };
}

export function sourceView(source: string): View {
  return `sources/${isFolderName(source) && !source.startsWith('~') ? source : escaped(source)}/`;
}

export function workView(doi: string): View {
  const segments = doi.split('/');
  const looksLikeSourceView = segments.length > 3 && segments.at(-2) === 'sources';
  const fits = segments.every(isFolderName) && !looksLikeSourceView && Buffer.byteLength(doi) <= MOST_DOI_BYTES;
  return `works/${fits ? doi : escaped(doi)}/`;
}

export function isWorkView(view: View): boolean {
  return view.startsWith('works/');
}

export function linkTo(base: string, key: string): string {
  return `${base}/${encodeURIComponent(key).replaceAll('%2F', '/')}`;
}

// A file and a folder cannot share a name.
function isFolderName(segment: string): boolean {
  return segment !== VIEW_FILE && isKeySegment(segment);
}

// No DOI begins with a tilde, and a source that does is escaped too, so this collides with nothing.
function escaped(name: string): string {
  return `~${hash('sha256', name)}`;
}
