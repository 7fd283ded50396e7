import type { JobStore } from '@accession/jobs';

/** The position in the feed up to which the dumps were left behind on purpose. */
const FACT = 'publishing put off';

export async function putOffPublishing({ facts, feed }: JobStore): Promise<void> {
  await facts.set(FACT, { position: await feed.head() });
}

/** A later change that was to be published ends it, also if its dumps then fail. */
export async function isPublishingPutOff({ facts, feed }: JobStore): Promise<boolean> {
  const putOff = await facts.get<{ position: number }>(FACT);
  return putOff !== undefined && putOff.position === (await feed.head());
}

export async function endPuttingOff({ facts }: JobStore): Promise<void> {
  if (await facts.get(FACT)) await facts.remove(FACT);
}
