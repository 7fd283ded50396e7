import { type JobStore, queueOf } from '@accession/jobs';
import type { Queue } from '@accession/queue';
import type { ClaimedPart } from './claimed-part.ts';
import type { Incoming } from './incoming.ts';
import { withoutRepeats } from './repeats.ts';
import { JobFailed, type Target, type Work } from './target.ts';

export interface Chunk {
  readonly records: readonly Incoming[];
  /** Acknowledges the messages. Once the chunk is loaded, its plan stays, and is all that a crash's recovery needs. */
  loaded(): Promise<void>;
}

interface Adapters {
  readonly jobs: JobStore;
  readonly queue: Queue;
  readonly target: Target;
}

const nothing = async (): Promise<void> => {};

/** The chunks of a part that can be had now. */
export async function* chunksOf({ jobs, queue, target }: Adapters, work: ClaimedPart): AsyncIterable<Chunk> {
  await refuseHalfDone(queue, work);
  const consumer = await queue.consume(queueOf(work.job, work.part), target.chunkSize);
  try {
    for (let messages = await consumer?.take(); consumer && messages?.length; messages = await consumer.take()) {
      const records = await withoutRepeats(jobs.ledger, work, messages);
      const chunks = records.length > 0 ? target.split(work, records) : [];
      const acknowledge = (): Promise<void> => consumer.acknowledge();
      if (chunks.length === 0) await acknowledge();
      for (const records of chunks) yield { records, loaded: records === chunks.at(-1) ? acknowledge : nothing };
    }
  } finally {
    await consumer?.close();
  }
  await work.settled();
  for await (const records of target.followUp?.(work.job) ?? []) yield { records, loaded: nothing };
}

/** NatLibFi's importer keeps its chunk in flight in a queue of its own, and nothing says how far that chunk got. */
async function refuseHalfDone(queue: Queue, { job, part }: Work): Promise<void> {
  const name = queueOf(job, part);
  if (!job.producer || job.parts[part]?.chunks || (await queue.depth(`PROCESS.${name}`)) === undefined) return;
  const message =
    `another importer left this job half done (there is a queue PROCESS.${name}), so some of its records may be ` +
    `loaded already; nothing more was loaded, and its messages are still in ${name}`;
  throw new JobFailed({ status: 500, message });
}
