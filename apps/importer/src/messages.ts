import { type Incoming, isRequest, type Ledger, type Work } from '@accession/jobs';
import { readItemMessage, readRequestMessage, statedSequence } from '@accession/melinda';
import type { TakenMessage } from '@accession/queue';

interface Read {
  readonly incoming: Incoming;
  readonly stated: number | undefined;
  /** It may have an outcome already. */
  readonly suspect: boolean;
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
    else read.push({ incoming, stated, suspect: stated === undefined ? message.redelivered : stated <= highest });
  }

  const known = await knownAmong(
    ledger,
    job.id,
    read.filter(({ suspect }) => suspect),
    highest,
  );
  const records: Incoming[] = [];
  for (const { incoming, stated, suspect } of read) {
    const mark = markOf(stated, incoming);
    if (stated === undefined ? suspect && known.has(mark) : known.has(mark)) continue;
    if (stated !== undefined) known.add(mark);
    records.push(incoming);
  }
  return { records, strays };
}

/** The marks of those suspects that have an outcome. */
async function knownAmong(
  ledger: Ledger,
  job: string,
  suspects: readonly Read[],
  highest: number,
): Promise<Set<string>> {
  const known = new Set<string>();
  if (suspects.length === 0) return known;
  const wanted = new Set(suspects.map(({ incoming, stated }) => markOf(stated, incoming)));
  const first = suspects.reduce((least, { stated }) => Math.min(least, stated ?? 1), highest);
  const last = suspects.reduce((most, { stated }) => Math.max(most, stated ?? highest), 0);
  for await (const outcome of ledger.outcomes(job, { after: first - 1 })) {
    if (outcome.sequence > last) break;
    for (const mark of [markOf(outcome.sequence, outcome), markOf(undefined, outcome)]) {
      if (wanted.has(mark)) known.add(mark);
    }
  }
  return known;
}

function markOf(sequence: number | undefined, { headers }: Pick<Incoming, 'headers'>): string {
  return `${sequence} ${headers?.fingerprint}`;
}
