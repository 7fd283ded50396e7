import { type JobStore, type Outcome, openParts, queueOf, STATUSES, type Target } from '@accession/jobs';
import type { Queue } from '@accession/queue';
import { counter, gauge, histogram, type Monitor } from '@accession/service';

/** Told of each chunk that was loaded and committed, and how long that took from its first step. */
export type OnChunk = (outcomes: readonly Outcome[], seconds: number) => void;

const CHUNK_SECONDS = [0.05, 0.25, 1, 2.5, 5, 15, 60, 300];

/** Adds the importer's metrics to the monitor, and gives the `onChunk` that feeds them. */
export function measureImports(
  monitor: Monitor,
  { jobs, queue, target }: { readonly jobs: JobStore; readonly queue: Queue; readonly target: Target },
): OnChunk {
  const records = counter('accession_records_total', 'Records that this process gave an outcome.', {
    label: 'outcome',
    values: STATUSES,
  });
  const chunks = histogram('accession_chunk_seconds', 'The time to plan, load and commit a chunk.', CHUNK_SECONDS);
  const depth = gauge('accession_queue_messages', 'Messages that wait in the queues of ready jobs.', async () => {
    let messages = 0;
    for (const job of await jobs.list({ unfinished: true, target: target.name })) {
      for (const part of openParts(job)) messages += (await queue.depth(queueOf(job, part))) ?? 0;
    }
    return messages;
  });
  monitor.add(records, chunks, depth);

  return (outcomes, seconds) => {
    for (const { status } of outcomes) records.count(status);
    chunks.observe(seconds);
  };
}
