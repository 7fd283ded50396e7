import { UsageError } from '@accession/config';
import { sourceKey, sourceMeant } from '@accession/decisions';
import { profileFolder, readProfile, SourceWaits, sourcesWithProfiles } from '@accession/sources';
import { type FetchedProfile, isFetched } from './fetching.ts';

export interface Chosen {
  readonly sources: readonly { readonly source: string; readonly profile: FetchedProfile }[];
  /**
   * What is wrong with the profiles of sources that were not named. A wrong profile does not stop the other sources.
   */
  readonly faults: readonly string[];
}

/** The named sources, or else all whose profiles have `fetch`. Throws a `UsageError` if one that is named cannot be fetched. */
export async function chooseSources(data: string, named: readonly string[]): Promise<Chosen> {
  const all = await sourcesWithProfiles(data);
  const names = new Map((named.length > 0 ? named : all).map((name) => [sourceKey(name), sourceMeant(name, all)]));
  const sources: Chosen['sources'][number][] = [];
  const faults: string[] = [];
  for (const source of names.values()) {
    try {
      const profile = await readProfile(data, source);
      if (isFetched(profile)) sources.push({ source, profile });
      else if (named.length > 0) throw nothingToFetch(`the source "${source}" has no profile with "fetch"`, data);
    } catch (error) {
      if (named.length > 0 || !(error instanceof SourceWaits)) throw error;
      faults.push(error.message);
    }
  }
  if (sources.length > 0) return { sources, faults };
  throw faults.length > 0 ? new UsageError(faults.join('\n')) : nothingToFetch('no profile has "fetch"', data);
}

function nothingToFetch(what: string, data: string): UsageError {
  return new UsageError(`${what} in ${profileFolder(data)}: expected one like fetch: {url: https://example.com/a.mrc}`);
}
