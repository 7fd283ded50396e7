import { sourceKey } from '@accession/decisions';
import type { MarcRecord } from '@accession/records';

/** Which records a published file may hold, and how much of each. It is JSON, and is kept with that file. */
export interface Scope {
  readonly sources: 'all' | readonly string[];
  /** Left out of `all`. */
  readonly except: readonly string[];
  /** MARC tags, with X for any character. */
  readonly hide: readonly string[];
}

/** The scope of a published file that has none stored with it. */
export const EVERYTHING: Scope = { sources: 'all', except: [], hide: [] };

/** Brings a scope into one spelling and order, so that two scopes that say the same are equal. */
export function scopeOf({ sources, except, hide }: Scope): Scope {
  const sorted = (words: readonly string[]): string[] => [...new Set(words)].sort();
  const left = sorted(except.map(sourceKey));
  return {
    sources: sources === 'all' ? sources : sorted(sources.map(sourceKey)).filter((source) => !left.includes(source)),
    except: sources === 'all' ? left : [],
    hide: sorted(hide.map((tag) => tag.toUpperCase())),
  };
}

export function hasSource({ sources, except }: Scope, source: string): boolean {
  const key = sourceKey(source);
  return sources === 'all' ? !except.includes(key) : sources.includes(key);
}

export function hidesTag({ hide }: Scope, tag: string): boolean {
  const upper = tag.toUpperCase();
  return hide.some((pattern) => [...pattern].every((character, at) => character === 'X' || character === upper[at]));
}

/** Whether all that may be in a file of the `earlier` scope may be in one of today's. */
export function covers(today: Scope, earlier: Scope): boolean {
  const hasItsSources =
    earlier.sources === 'all'
      ? today.sources === 'all' && today.except.every((source) => !hasSource(earlier, source))
      : earlier.sources.every((source) => hasSource(today, source));
  return hasItsSources && today.hide.every((pattern) => hidesTag(earlier, pattern));
}

/** An 880 repeats another field in its original script, and goes with that field. */
export function withoutHidden(scope: Scope, record: MarcRecord): MarcRecord {
  if (scope.hide.length === 0) return record;
  const fields = record.fields.filter((field) => {
    const link =
      field.tag === '880' && 'subfields' in field ? field.subfields.find(({ code }) => code === '6') : undefined;
    return !hidesTag(scope, field.tag) && !(link && hidesTag(scope, link.value.trim().slice(0, 3)));
  });
  return { ...record, fields };
}
