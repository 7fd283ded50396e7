import { hash } from 'node:crypto';
import { UsageError } from '@accession/config';
import { hasSource, hidesTag, readPublishing, type Scope } from '@accession/publishing';
import type { Storage } from '@accession/storage';
import type { StashSettings } from '../settings.ts';
import { DayScopes } from './day-scopes.ts';

/** The fields that a MARC record's DOI may come from. The ledger does not say which one it was. */
const DOI_TAGS = ['017', '024', '856'];

/** All that decides how a run turns deposits into files. A day that was made by another recipe is made again. */
export interface Recipe {
  /** Goes before a link to a file of the API. */
  readonly urlBase: string;
  /** Goes before `records/`. */
  readonly recordBase: string;
  /** The ledger's days link only to files that exist, and to all of those. Lagotto's keep Crossref's links. */
  readonly isWalkable: boolean;
  readonly hidesMarcDois: boolean;
  readonly scope: Scope;
  /** An API of Lagotto's deposits has no `scopes.json`, unless it was ever made under a `publish.yaml`. */
  readonly scopes: DayScopes | undefined;
  /** Each day is one pack, from which the dashboard answers for all of its views. */
  readonly isPacked: boolean;
  /** The same for two recipes that give every view the same text. */
  readonly textDigest: string;
  /** The same for two recipes that make the same files. */
  readonly digest: string;
  shows(source: string | undefined): boolean;
}

export class WrongPublishFile extends UsageError {}

export async function readRecipe(query: Storage, settings: StashSettings, fromLedger: boolean): Promise<Recipe> {
  const { URL_BASE, EXCLUDE_SOURCES = [] } = settings;
  const { file, scope } = await readPublishing(settings).catch((error) => {
    throw error instanceof UsageError ? new WrongPublishFile(error.message) : error;
  });
  const scopes = await DayScopes.read(query);
  const form = {
    urlBase: URL_BASE || (file?.base ? new URL(file.base).pathname.slice(0, -1) : ''),
    recordBase: file?.base ?? '/',
    isWalkable: fromLedger,
    hidesMarcDois: DOI_TAGS.some((tag) => hidesTag(scope, tag)),
  };
  if (!fromLedger && !file && !scopes.isStored) {
    const shows = (source: string | undefined): boolean => source === undefined || !EXCLUDE_SOURCES.includes(source);
    const digest = digestOf([URL_BASE, EXCLUDE_SOURCES]);
    return { ...form, scope, scopes: undefined, isPacked: false, textDigest: digest, digest, shows };
  }
  const shows = (source: string | undefined): boolean =>
    source === undefined ? scope.sources === 'all' : hasSource(scope, source);
  const isPacked = fromLedger && !settings.STASH_PLAIN_FILES && !settings.QUERY_S3_BUCKET;
  const textDigest = digestOf([form, scope.sources, scope.except]);
  const digest = isPacked ? `${textDigest}-packed` : textDigest;
  return { ...form, scope, scopes, isPacked, textDigest, digest, shows };
}

export function digestOf(value: unknown): string {
  return hash('sha256', JSON.stringify(value)).slice(0, 16);
}
