import { type Change, OutOfStep, type Refusal } from '@accession/catalogue';
import { abandoned, reversalOf, unloaded } from '@accession/decisions';
import { dataFolder } from '@accession/disk';
import {
  CATALOGUE,
  CHANGES,
  chunkId,
  hasEffect,
  type Incoming,
  isChange,
  type Job,
  type JobStore,
  type LedgerRow,
  type Loading,
  outstanding,
  type Reversal,
  type Target,
  TargetUnavailable,
} from '@accession/jobs';
import type { BatchSize } from '@accession/queue';
import { inBatches } from '@accession/service';
import { whyOutOfStep } from '@accession/stores';
import type { ImportSettings } from '../settings.ts';
import { remainingDeletions } from './absent.ts';
import { baseFor } from './base.ts';
import { DryRunChanges } from './dry-run.ts';
import { ExistingRecords, type Finder, type Stores } from './existing-records.ts';
import { expectedRows, type ForCatalogue } from './preview.ts';
import { actionsOnWholeSource } from './whole-source.ts';

const CHUNK = { messages: 1000, bytes: 4 * 1024 * 1024 };

export function catalogueTarget(
  stores: Stores,
  settings: Pick<ImportSettings, 'CHUNK_SIZE' | 'ACCESSION_DATA'>,
): Target {
  const { catalogue, jobs } = stores;
  const chunkSize = { ...CHUNK, messages: settings.CHUNK_SIZE ?? CHUNK.messages };
  const { scratch } = dataFolder(settings.ACCESSION_DATA);
  /** The base of the current job's new IRIs. `check` sets it, which the importer calls whenever it turns to a job. */
  let base: string | undefined;
  let dryRun: DryRunChanges | undefined;

  async function finderFor(job: Job): Promise<Finder> {
    const existing = await ExistingRecords.of(stores, job.source);
    if (dryRun?.job !== job.id) forgetDryRun();
    // The deletions after a delivery's records name each held record once and by its id, so they need no such notes.
    if (!job.dryRun || job.origin.kind !== 'delivery' || outstanding(job) === 0) return existing;
    dryRun ??= await DryRunChanges.open(job, scratch);
    return dryRun.appliedTo(existing, jobs.ledger);
  }

  function forgetDryRun(): void {
    dryRun?.close();
    dryRun = undefined;
  }

  async function requireInStep({ source }: Job): Promise<void> {
    const reason = await whyOutOfStep({ jobs, catalogue }, source);
    if (reason) throw new TargetUnavailable(reason, { untouched: false, retryAfterMs: null });
  }

  /** The catalogue takes a write only as its source's next step, so an importer that wakes from a freeze changes nothing. */
  async function apply({ job, plan, lease }: Loading, changes: readonly Change[]): Promise<Refusal[]> {
    if (plan.step === undefined) return [];
    try {
      return await catalogue.apply(job.source, changes, { step: plan.step, chunk: chunkId(plan), lease: lease.number });
    } catch (error) {
      // Either another importer has the source by now, or the catalogue is not the one that it was.
      if (error instanceof OutOfStep) await lease.renew().then(() => requireInStep(job));
      throw error;
    }
  }

  return {
    name: CATALOGUE,
    chunkSize,

    async check(job) {
      await requireInStep(job);
      base = await baseFor(job, settings.ACCESSION_DATA);
    },

    async preview({ job }, records, edit) {
      const rows = await expectedRows(await finderFor(job), job, records as readonly ForCatalogue[], { base, edit });
      const marks = (await jobs.ledger.marks(job.source)).get(job.source);
      return { rows, step: (marks?.committed?.step ?? 0) + 1 };
    },

    async *followUp(job) {
      const { origin } = job;
      forgetDryRun();
      if (origin.kind === 'undo') yield* inChunks(reversalsLeft(jobs, job, origin.job), chunkSize);
      if (job.state === 'ABORT' || job.error) return;
      if (origin.kind === 'delivery') yield* inChunks(remainingDeletions(stores, scratch, job), chunkSize);
      if (origin.kind === 'reapply' || origin.kind === 'removal')
        yield* inChunks(actionsOnWholeSource(stores, scratch, job), chunkSize);
    },

    // Applying a plan twice is harmless, so one in doubt is loaded like any other.
    async load(loading) {
      const changed = loading.plan.rows.filter(({ status }) => isChange(status));
      const refusals = await apply(loading, changed.map(changeOf));
      const reasons = new Map(refusals.map(({ index, reason }) => [changed[index], reason]));
      return {
        rows: loading.plan.rows.map((row) => {
          const reason = reasons.get(row);
          return reason === undefined ? row : unloaded(row, 'rejected', reason);
        }),
      };
    },

    // The step is taken with no change, and the catalogue then shows which changes an earlier attempt made.
    async giveUp(loading, reason) {
      await apply(loading, []);
      const rows: LedgerRow[] = [];
      for (const row of loading.plan.rows) {
        const [held] = isChange(row.status) ? await catalogue.get(loading.job.source, [changeOf(row)]) : [];
        const isAsPlanned = held === undefined || held === (row.after ?? null);
        rows.push(isAsPlanned ? row : { ...abandoned(row, 'rejected', reason), notAtFault: true });
      }
      return { rows };
    },
  };
}

/** What an undo has still to take back. */
async function* reversalsLeft(jobs: JobStore, { parts, operation }: Job, undone: string): AsyncIterable<Reversal> {
  const after = parts[operation]?.highest ?? 0;
  const statuses = (await jobs.get(undone))?.uneditedOnly ? undefined : CHANGES;
  for await (const row of jobs.ledger.rows(undone, { statuses, after })) if (hasEffect(row)) yield reversalOf(row);
}

function inChunks(records: AsyncIterable<Incoming>, { messages, bytes }: BatchSize): AsyncIterable<Incoming[]> {
  const sizeOf = (record: Incoming): number =>
    record.kind === 'reversal' ? (record.from?.length ?? 0) + (record.to?.length ?? 0) : 0;
  return inBatches(records, { items: messages, size: bytes, sizeOf });
}

function changeOf({ format, id, before, after, keys }: LedgerRow): Change {
  if (format === null || id === null) throw new TypeError('a planned change names its record');
  return { format, id, before: before ?? null, after: after ?? null, keys };
}
