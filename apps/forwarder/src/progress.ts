import { findFollower, type JobStore, listFollowers, saveFollower } from '@accession/jobs';
import { DESTINATION_PREFIX as PREFIX } from '@accession/outgoing';
import type { Destination } from './destination-file.ts';

/** How far a destination has got: what it keeps as a follower of the feed. */
export interface Progress {
  readonly name: string;
  readonly address: string;
  /** Every change up to this one has been dealt with, under the file that has this digest. */
  readonly position: number;
  readonly digest: string;
  /** Someone has named the destination in a `send` that was no trial, so it now gets the changes of every job. */
  readonly isStarted: boolean;
  /** A batch has been begun since `finish` last returned. */
  readonly needsFinish: boolean;
  /** The sources of which it has ever been sent a record. */
  readonly sources: readonly string[];
  /** It has had `prefer` at some time, so a title there may have another record's id. */
  readonly hasUsedPrefer?: boolean;
}

/**
 * After a change of its file, a destination begins at the feed's start again. The receipts tell what need not be sent.
 */
export async function readProgress(
  jobs: JobStore,
  { name, key, digest, adapter, prefer }: Destination,
): Promise<Progress> {
  const known = (await findFollower<Progress>(jobs, PREFIX + key))?.state;
  if (known?.digest === digest) return known;
  const { address } = adapter;
  const hasUsedPrefer = known?.hasUsedPrefer || prefer.length > 0;
  return {
    name,
    address,
    isStarted: false,
    needsFinish: false,
    sources: [],
    ...known,
    position: 0,
    digest,
    hasUsedPrefer,
  };
}

export function saveProgress(jobs: JobStore, key: string, state: Progress): Promise<void> {
  // Only current versions are sent, and `prune` keeps those in any case.
  return saveFollower(jobs, { name: PREFIX + key, position: state.position, needsTexts: false, state });
}

/** The progress of every destination that there has ever been, by its key. */
export async function listProgress(jobs: JobStore): Promise<Map<string, Progress>> {
  const followers = (await listFollowers(jobs)).filter(({ name }) => name.startsWith(PREFIX));
  return new Map(followers.map(({ name, state }) => [name.slice(PREFIX.length), state as Progress]));
}
