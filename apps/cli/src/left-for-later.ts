import type { JobStore } from '@accession/jobs';

/**
 * This fact holds the feed's position when publishing was last left for later, as by `--no-publish`. With it, `check`
 * can tell dumps that are behind on purpose from dumps that are wrong.
 */
const FACT = 'publishing left for later';

export async function markLeftForLater({ facts, feed }: JobStore): Promise<void> {
  await facts.set(FACT, { position: await feed.head() });
}

/** It is false once the feed has moved on, since those later changes were meant to be published. */
export async function isPublishingLeftForLater({ facts, feed }: JobStore): Promise<boolean> {
  const mark = await facts.get<{ position: number }>(FACT);
  return mark !== undefined && mark.position === (await feed.head());
}

export async function clearLeftForLater({ facts }: JobStore): Promise<void> {
  if (await facts.get(FACT)) await facts.remove(FACT);
}
