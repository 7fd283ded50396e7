import { hash } from 'node:crypto';
import { isKeySegment } from '@accession/storage';
import type { Day } from './days.ts';

export const INDEX_KEY = 'index.json';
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

export function depositsKey(day: Day): string {
  return `${dayPrefix(day)}deposits.json`;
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

/** The view that a key of this day holds, if it holds one. */
export function viewAt(day: Day, key: string): View | undefined {
  return /^((?:sources|works)\/.+\/|)events\.json$/s.exec(key.slice(dayPrefix(day).length))?.[1];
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
  return `${base}/${key.split('/').map(encodeURIComponent).join('/')}`;
}

// A file and a folder cannot share a name.
function isFolderName(segment: string): boolean {
  return segment !== VIEW_FILE && isKeySegment(segment);
}

// No DOI begins with a tilde, and a source that does is escaped too, so this collides with nothing.
function escaped(name: string): string {
  return `~${hash('sha256', name)}`;
}
