import type { JobStore } from './store.ts';

/** Something that reads the feed, and how far it has come. */
export interface Follower<State = unknown> {
  readonly name: string;
  /** It has dealt with every change up to this one. */
  readonly position: number;
  /** Whether `prune` must keep the texts of the changes after its position. */
  readonly needsTexts: boolean;
  /** Whatever else it has to remember together with its position. It is JSON. */
  readonly state?: State;
}

type Store = Pick<JobStore, 'facts' | 'feed'>;

const PREFIX = 'follower ';

export function findFollower<State>({ facts }: Store, name: string): Promise<Follower<State> | undefined> {
  return facts.get(PREFIX + name);
}

export function listFollowers({ facts }: Store): Promise<Follower[]> {
  return facts.list(PREFIX);
}

/** A follower does its work first and then saves, so after a crash it may get some changes again. */
export function saveFollower({ facts }: Store, follower: Follower): Promise<void> {
  return facts.set(PREFIX + follower.name, follower);
}

/**
 * Gives the position from which a follower of the catalogue goes on. A new one first takes a snapshot, by reading the
 * catalogue's records. Loading need not stop for that: a chunk is loaded before it is committed, so the snapshot has
 * every change up to the position, and any later change that it has comes again in the feed.
 */
export async function startFollowing(store: Store, name: string, takeSnapshot: () => Promise<void>): Promise<number> {
  const known = await findFollower<'snapshot'>(store, name);
  if (known && known.state !== 'snapshot') return known.position;
  // A snapshot that broke off keeps its position, or the follower would miss the deletion of what it took then.
  const follower = { name, position: known?.position ?? (await store.feed.head()), needsTexts: true };
  await saveFollower(store, { ...follower, state: 'snapshot' });
  await takeSnapshot();
  await saveFollower(store, follower);
  return follower.position;
}
