import type { Ledger } from '@accession/jobs';
import type { TakenMessage } from '@accession/queue';
import type { ClaimedPart } from './claimed-part.ts';
import { type Incoming, readMessage, statedSequence } from './incoming.ts';

/**
 * Reads messages, leaving out those that have an outcome already or stand twice among them.
 *
 * A message is known by its sequence number and, from another producer, by its fingerprint too. One that states no
 * number is given the next free one. It can be a repeat only if the broker says that it has been out before.
 */
export async function withoutRepeats(
  ledger: Ledger,
  work: ClaimedPart,
  messages: readonly TakenMessage[],
): Promise<Incoming[]> {
  const highest = work.job.parts[work.part]?.highest ?? 0;
  const read = messages.map((message, index) => {
    const stated = statedSequence(message);
    const incoming = readMessage(work, message, stated ?? highest + index + 1);
    return { incoming, stated, suspect: stated === undefined ? message.redelivered : stated <= highest };
  });

  const suspects = read.filter(({ suspect }) => suspect);
  const wanted = new Set(suspects.map(({ incoming, stated }) => markOf(stated, incoming)));
  const known = new Set<string>();
  if (suspects.length > 0) {
    const first = suspects.reduce((least, { stated }) => Math.min(least, stated ?? 1), highest);
    const last = suspects.reduce((most, { stated }) => Math.max(most, stated ?? highest), 0);
    await work.settled();
    for await (const outcome of ledger.outcomes(work.job.id, { after: first - 1 })) {
      if (outcome.sequence > last) break;
      for (const mark of [markOf(outcome.sequence, outcome), markOf(undefined, outcome)]) {
        if (wanted.has(mark)) known.add(mark);
      }
    }
  }

  const fresh: Incoming[] = [];
  for (const { incoming, stated, suspect } of read) {
    const mark = markOf(stated, incoming);
    if (stated === undefined ? suspect && known.has(mark) : known.has(mark)) continue;
    if (stated !== undefined) known.add(mark);
    fresh.push(incoming);
  }
  return fresh;
}

function markOf(sequence: number | undefined, { headers }: Pick<Incoming, 'headers'>): string {
  return `${sequence} ${headers?.fingerprint}`;
}
