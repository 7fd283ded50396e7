import { type Incoming, type JobStore, queueOf, type Target, type Work } from '@accession/jobs';
import type { Logger } from '@accession/logger';
import { refuseHalfDone } from '@accession/melinda';
import type { Message, Queue } from '@accession/queue';
import { readMessages } from './messages.ts';

/** Records that came together. They make one chunk, unless the target cannot take them all at once. */
export interface Batch {
  readonly records: readonly Incoming[];
  acknowledge(): Promise<void>;
}

interface Adapters {
  readonly jobs: JobStore;
  readonly queue: Queue;
  readonly target: Target;
  readonly log: Logger;
}

/** Where messages go that stood in a job's queue, and were none of its records. */
const SET_ASIDE_QUEUE = 'accession.set-aside';

/** The batches of a part that can be had now: first from its queue, and then from the ledger. */
export async function* batchesOf(adapters: Adapters, work: Work): AsyncIterable<Batch> {
  const { jobs, queue, target } = adapters;
  await refuseHalfDone(queue, work);
  const consumer = await queue.consume(queueOf(work.job, work.part), target.chunkSize);
  try {
    for (let messages = await consumer?.take(); consumer && messages?.length; messages = await consumer.take()) {
      const { records, strays } = await readMessages(jobs.ledger, work, messages);
      if (strays.length > 0) await setAside(adapters, work, strays);
      yield { records, acknowledge: () => consumer.acknowledge() };
    }
  } finally {
    await consumer?.close();
  }
  for await (const records of target.followUp?.(work.job) ?? []) yield { records, acknowledge: async () => {} };
}

async function setAside({ queue, log }: Adapters, { job, part }: Work, strays: readonly Message[]): Promise<void> {
  const from = queueOf(job, part);
  await queue.declare(SET_ASIDE_QUEUE, { isOurs: true });
  // Their own headers may be what is wrong with them, so those go along as text.
  const headersOf = ({ headers }: Message): Message['headers'] => ({
    from,
    headers: JSON.stringify(headers).slice(0, 10_000),
  });
  await queue.send(
    SET_ASIDE_QUEUE,
    strays.map((stray) => ({ headers: headersOf(stray), body: stray.body })),
  );
  log.warn(
    { job: job.id },
    `${from} held messages that are no records of the job: ${strays.length} set aside in the queue ${SET_ASIDE_QUEUE}`,
  );
}
