import { type Incoming, isRequest, type Ledger, type Work } from '@accession/jobs';
import { readItemMessage, readRequestMessage, statedSequence } from '@accession/melinda';
import type { TakenMessage } from '@accession/queue';

interface Read {
  readonly incoming: Incoming;
  readonly stated: number | undefined;
  /** It may have an outcome already. */
  readonly mayBeRepeat: boolean;
}

/**
 * Reads messages, leaving out those that have an outcome already or stand twice among them. Strays are those that
 * someone else has put into the queue of a job of our own.
 *
 * A message is known by its sequence number and, in a request, by its fingerprint too. One that states no number is
 * given the next free one. It can be a repeat only if the broker says that it has been out before.
 */
export async function readMessages(
  ledger: Ledger,
  { job, part }: Work,
  messages: readonly TakenMessage[],
): Promise<{ records: Incoming[]; strays: TakenMessage[] }> {
  const highest = job.parts[part]?.highest ?? 0;
  const [read, strays]: [Read[], TakenMessage[]] = [[], []];
  for (const [index, message] of messages.entries()) {
    const stated = statedSequence(message);
    const incoming = isRequest(job)
      ? readRequestMessage(part, message, stated ?? highest + index + 1)
      : readItemMessage(job, message);
    if (!incoming) strays.push(message);
    else read.push({ incoming, stated, mayBeRepeat: stated === undefined ? message.redelivered : stated <= highest });
  }

  const done = await keysWithOutcome(
    ledger,
    job.id,
    read.filter(({ mayBeRepeat }) => mayBeRepeat),
    highest,
  );
  const records: Incoming[] = [];
  for (const { incoming, stated, mayBeRepeat } of read) {
    const key = messageKeyOf(stated, incoming);
    if (stated === undefined ? mayBeRepeat && done.has(key) : done.has(key)) continue;
    if (stated !== undefined) done.add(key);
    records.push(incoming);
  }
  return { records, strays };
}

/** The keys of those candidates that have an outcome already. */
async function keysWithOutcome(
  ledger: Ledger,
  job: string,
  candidates: readonly Read[],
  highest: number,
): Promise<Set<string>> {
  const done = new Set<string>();
  if (candidates.length === 0) return done;
  const wanted = new Set(candidates.map(({ incoming, stated }) => messageKeyOf(stated, incoming)));
  const first = candidates.reduce((least, { stated }) => Math.min(least, stated ?? 1), highest);
  const last = candidates.reduce((most, { stated }) => Math.max(most, stated ?? highest), 0);
  for await (const outcome of ledger.outcomes(job, { after: first - 1 })) {
    if (outcome.sequence > last) break;
    for (const key of [messageKeyOf(outcome.sequence, outcome), messageKeyOf(undefined, outcome)]) {
      if (wanted.has(key)) done.add(key);
    }
  }
  return done;
}

function messageKeyOf(sequence: number | undefined, { headers }: Pick<Incoming, 'headers'>): string {
  return `${sequence} ${headers?.fingerprint}`;
}
