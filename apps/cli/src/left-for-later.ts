import type { JobStore } from '@accession/jobs';

/** The position in the feed up to which the dumps were left behind on purpose. */
const FACT = 'publishing left for later';

export async function markLeftForLater({ facts, feed }: JobStore): Promise<void> {
  await facts.set(FACT, { position: await feed.head() });
}

/** A later change that was to be published ends it, also if its dumps then fail. */
export async function isPublishingLeftForLater({ facts, feed }: JobStore): Promise<boolean> {
  const mark = await facts.get<{ position: number }>(FACT);
  return mark !== undefined && mark.position === (await feed.head());
}

export async function clearLeftForLater({ facts }: JobStore): Promise<void> {
  if (await facts.get(FACT)) await facts.remove(FACT);
}
