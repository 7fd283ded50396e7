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
