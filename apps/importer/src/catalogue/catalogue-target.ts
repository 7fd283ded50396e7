import type { Catalogue, Change } from '@accession/catalogue';
import { dataFolder } from '@accession/disk';
import type { JobStore, LedgerRow } from '@accession/jobs';
import type { BatchSize } from '@accession/queue';
import type { Reversal } from '../incoming.ts';
import { changesOf, unloaded } from '../rows.ts';
import type { ImportSettings } from '../settings.ts';
import type { Target } from '../target.ts';
import { absentFrom } from './absent.ts';
import { decide, type IncomingRecord } from './decide.ts';
import { decideReversal, reversalsFor } from './undo.ts';

const CHUNK = { messages: 1000, bytes: 4 * 1024 * 1024 };
// A small message can delete or change a large record, whose text the plan then holds.
const HELD = { atOnce: 100, bytes: 2 * CHUNK.bytes };

export function catalogueTarget(
  { catalogue, jobs }: { readonly catalogue: Catalogue; readonly jobs: JobStore },
  settings: Pick<ImportSettings, 'CHUNK_SIZE' | 'ACCESSION_DATA'>,
): Target {
  const chunkSize = { ...CHUNK, messages: settings.CHUNK_SIZE ?? CHUNK.messages };
  const { scratch } = dataFolder(settings.ACCESSION_DATA);
  return {
    name: 'catalogue',
    chunkSize,

    // A plan holds only while nobody else changes its records, and a record belongs to its source.
    leaseOf: ({ job }) => `source:${job.source}`,

    // The extractor has seen to it that a job holds no id twice.
    split: (_, records) => [records],

    async preview({ job }, records) {
      // Only other producers ask for a fix, and their jobs are for record-load-api.
      const incoming = records as readonly (IncomingRecord | Reversal)[];
      const keys = incoming.map((one) => (one.kind === 'reversal' ? one.key : one.record));
      const held: (string | null)[] = [];
      for (let bytes = 0; held.length < keys.length && bytes < HELD.bytes; ) {
        const texts = await catalogue.get(job.source, keys.slice(held.length, held.length + HELD.atOnce));
        for (const text of texts) bytes += text?.length ?? 0;
        held.push(...texts);
      }
      return incoming
        .slice(0, held.length)
        .map((one, index) =>
          one.kind === 'reversal' ? decideReversal(one, held[index] ?? null) : decide(job, one, held[index] ?? null),
        );
    },

    async *followUp(job) {
      if (job.undoes !== null) yield* inChunks(reversalsFor(jobs.ledger, job), chunkSize);
      if (job.complete && job.state !== 'ABORT' && !job.error)
        yield* inChunks(absentFrom({ jobs, catalogue, scratch }, job), chunkSize);
    },

    // Applying a plan twice is harmless, so one in doubt is loaded like any other.
    async load({ job, plan, renewLease }) {
      const changed = changesOf(plan.rows);
      if (changed.length === 0) return { rows: plan.rows };
      await renewLease();
      const refusals = await catalogue.apply(job.source, changed.map(changeOf));
      const reasons = new Map(refusals.map(({ index, reason }) => [changed[index], reason]));
      return {
        rows: plan.rows.map((row) => {
          const reason = reasons.get(row);
          return reason === undefined ? row : unloaded(row, 'rejected', reason);
        }),
      };
    },
  };
}

async function* inChunks(reversals: AsyncIterable<Reversal>, size: BatchSize): AsyncIterable<Reversal[]> {
  let [chunk, bytes]: [Reversal[], number] = [[], 0];
  for await (const reversal of reversals) {
    bytes += (reversal.from?.length ?? 0) + (reversal.to?.length ?? 0);
    if (chunk.push(reversal) < size.messages && bytes < size.bytes) continue;
    yield chunk;
    [chunk, bytes] = [[], 0];
  }
  if (chunk.length > 0) yield chunk;
}

function changeOf({ format, id, before, after }: LedgerRow): Change {
  if (format === null || id === null) throw new TypeError('a planned change names its record');
  return { format, id, before: before ?? null, after: after ?? null };
}
