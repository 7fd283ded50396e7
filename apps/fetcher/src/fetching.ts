import type { Guard } from '@accession/jobs';
import type { Logger } from '@accession/logger';
import type { FetchKeys, Profile } from '@accession/sources';
import type { FetchHistory } from './fetch-history.ts';
import type { FetchSettings } from './settings.ts';
import type { Staging } from './staging.ts';

export type FetchedProfile = Profile & { readonly fetch: FetchKeys };

/** What one fetch of one source works with. */
export interface Fetching {
  readonly profile: FetchedProfile;
  readonly settings: FetchSettings;
  /** The guards that the user has lifted. */
  readonly allow: readonly Guard[];
  readonly history: FetchHistory;
  readonly staging: Staging;
  readonly log: Logger;
  readonly signal: AbortSignal;
  readonly onProgress: (doing: string, share?: number) => void;
}

export function isFetched(profile: Profile | undefined): profile is FetchedProfile {
  return profile?.fetch !== undefined;
}
