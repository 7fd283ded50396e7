import type { Catalogue, Change } from '@accession/catalogue';
import type { LedgerRow } from '@accession/jobs';
import { changesOf, unloaded } from '../rows.ts';
import type { Target } from '../target.ts';
import { decide, type IncomingRecord } from './decide.ts';

const CHUNK = { messages: 1000, bytes: 4 * 1024 * 1024 };

export function catalogueTarget(catalogue: Catalogue, settings: { readonly CHUNK_SIZE?: number | undefined }): Target {
  return {
    name: 'catalogue',
    chunkSize: { ...CHUNK, messages: settings.CHUNK_SIZE ?? CHUNK.messages },

    // A plan holds only while nobody else changes its records, and a record belongs to its source.
    leaseOf: ({ job }) => `source:${job.source}`,

    // The extractor has seen to it that a job holds no id twice.
    split: (_, records) => [records],

    async preview({ job }, records) {
      // Only other producers ask for a fix, and their jobs are for record-load-api.
      const incoming = records as readonly IncomingRecord[];
      const held = await catalogue.get(
        job.source,
        incoming.map(({ record }) => record),
      );
      return incoming.map((record, index) => decide(job, record, held[index] ?? null));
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

function changeOf({ format, id, before, after }: LedgerRow): Change {
  if (format === null || id === null) throw new TypeError('a planned change names its record');
  return { format, id, before: before ?? null, after: after ?? null };
}
