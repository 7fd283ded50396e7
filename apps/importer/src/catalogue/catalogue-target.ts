import { type Catalogue, type Change, OutOfStep, type Refusal } from '@accession/catalogue';
import { abandoned, decide, decideReversal, type IncomingRecord, reversalOf, unloaded } from '@accession/decisions';
import { dataFolder } from '@accession/disk';
import {
  CATALOGUE,
  CHANGES,
  chunkId,
  isChange,
  type Job,
  type JobStore,
  type Ledger,
  type LedgerRow,
  type Loading,
  type Reversal,
  requestOf,
  type Target,
  TargetUnavailable,
} from '@accession/jobs';
import type { BatchSize } from '@accession/queue';
import { whyOutOfStep } from '@accession/stores';
import type { ImportSettings } from '../settings.ts';
import { absentFrom } from './absent.ts';

const CHUNK = { messages: 1000, bytes: 4 * 1024 * 1024 };
// A small message can delete or change a large record, whose text the plan then holds.
const HELD = { atOnce: 100, bytes: 2 * CHUNK.bytes };

export function catalogueTarget(
  { catalogue, jobs }: { readonly catalogue: Catalogue; readonly jobs: JobStore },
  settings: Pick<ImportSettings, 'CHUNK_SIZE' | 'ACCESSION_DATA'>,
): Target {
  const chunkSize = { ...CHUNK, messages: settings.CHUNK_SIZE ?? CHUNK.messages };
  const { scratch } = dataFolder(settings.ACCESSION_DATA);

  async function check({ source }: Job): Promise<void> {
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
      if (error instanceof OutOfStep) await lease.renew().then(() => check(job));
      throw error;
    }
  }

  return {
    name: CATALOGUE,
    chunkSize,
    check,

    // The extractor has seen to it that a job holds no id twice.
    async preview({ job }, records) {
      // Only a request asks for a fix, and requests are for other targets.
      const incoming = records as readonly (IncomingRecord | Reversal)[];
      const keys = incoming.map((one) => (one.kind === 'reversal' ? one.key : one.record));
      const held: (string | null)[] = [];
      for (let bytes = 0; held.length < keys.length && bytes < HELD.bytes; ) {
        const texts = await catalogue.get(job.source, keys.slice(held.length, held.length + HELD.atOnce));
        for (const text of texts) bytes += text?.length ?? 0;
        held.push(...texts);
      }
      const rules = requestOf(job);
      const rows = held.map((text, index) => {
        const one = incoming[index] as IncomingRecord | Reversal;
        return one.kind === 'reversal' ? decideReversal(one, text) : decide(rules, one, text);
      });
      const marks = (await jobs.ledger.marks(job.source)).get(job.source);
      return { rows, step: (marks?.committed?.step ?? 0) + 1 };
    },

    async *followUp(job) {
      if (job.origin.kind === 'undo') yield* inChunks(reversalsLeft(jobs.ledger, job, job.origin.job), chunkSize);
      if (requestOf(job).complete && job.state !== 'ABORT' && !job.error) {
        yield* inChunks(absentFrom({ jobs, catalogue, scratch }, job), chunkSize);
      }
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
async function* reversalsLeft(ledger: Ledger, { parts, operation }: Job, undone: string): AsyncIterable<Reversal> {
  const after = parts[operation]?.highest ?? 0;
  for await (const change of ledger.rows(undone, { statuses: CHANGES, after })) yield reversalOf(change);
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
