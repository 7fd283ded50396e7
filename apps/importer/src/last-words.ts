import {
  agencyOf,
  canBeSuperseded,
  confirmedRow,
  hadLastWord,
  hadLastWordOnAll,
  hasMerged,
  howUndone,
  keepsOrder,
  mergedUnderRow,
  supersededRow,
} from '@accession/decisions';
import { isChange, type Job, type JobStore, type LedgerRow, laterJobs, type Outcome, undoneBy } from '@accession/jobs';
import { agencyInIdOfKey } from '@accession/records';
import { RecordKeys } from './record-keys.ts';

/** Stands before the id of a job that has only merged into the record, like all before it. */
const MERGED = '+';

type Key = Pick<Outcome, 'format' | 'id'>;
type Overrule = (row: LedgerRow, laterJob: string) => LedgerRow;

/**
 * The records on which later deliveries have had the last word: those that went ahead of a job, or that came after the
 * job which an undo takes back. An undo also heeds the records that other undos have brought back since, so that none is
 * held under two ids. It holds while the source's lease does.
 */
export class LastWords {
  readonly #keys: RecordKeys;
  readonly #onAll: string | undefined;
  readonly #overrule: Overrule;

  /** Gives `undefined` if there is no such job. */
  static async against(job: Job, jobs: JobStore, scratch: string): Promise<LastWords | undefined> {
    const undone = job.origin.kind === 'undo' ? await jobs.get(job.origin.job) : undefined;
    const later = undone || canBeSuperseded(job) ? await laterJobs(jobs, undone ?? job) : [];
    const deliveries = later.filter(
      (other) =>
        other.origin.kind === 'delivery' &&
        keepsOrder(other) &&
        other.counts.read > 0 &&
        howUndone(other, later) !== 'wholly',
    );
    const undos = later.filter((other) => other.origin.kind === 'undo' && undoneBy(other) !== undone?.id);
    if (deliveries.length === 0 && !(undone && undos.length > 0)) return undefined;
    const keys = await RecordKeys.open(scratch);
    try {
      await noteTakenBack(keys, jobs, undos);
      if (undone) await noteBroughtBack(keys, jobs, undos);
      for (const other of deliveries) {
        for await (const outcome of jobs.ledger.outcomes(other.id)) {
          if (!hadLastWord(outcome) || keys.get(takenBack(other.id, outcome))) continue;
          const isMerged = !undone && hasMerged(other, outcome) && (keys.get(outcome) ?? MERGED).startsWith(MERGED);
          keys.set(outcome, (isMerged ? MERGED : '') + other.id);
          // A record that is not held may be made under another id than the later job knew it by.
          if (undone || outcome.status === 'deleted' || outcome.because === 'nothingToDelete')
            for (const key of matchKeysOf(outcome)) keys.set(key, other.id);
        }
      }
      const onAll = deliveries.findLast((other) => hadLastWordOnAll(other) && !keys.get(takenBack(other.id)));
      return new LastWords(keys, onAll?.id, undone ? confirmedRow : supersededRow);
    } catch (error) {
      keys.close();
      throw error;
    }
  }

  private constructor(keys: RecordKeys, onAll: string | undefined, overrule: Overrule) {
    this.#keys = keys;
    this.#onAll = onAll;
    this.#overrule = overrule;
  }

  /** The row, or what takes its place if a later delivery has spoken of its record. */
  heed(row: LedgerRow): LedgerRow {
    const later = this.#onAll ?? this.#keys.get(row) ?? (row.status === 'created' ? this.#onSameAs(row) : undefined);
    if (later === undefined) return row;
    return later.startsWith(MERGED) ? mergedUnderRow(row, later.slice(MERGED.length)) : this.#overrule(row, later);
  }

  /** The job that has spoken of a new record under another id. */
  #onSameAs({ id, after, keys }: LedgerRow): string | undefined {
    if (keys?.match === undefined || id === null || after === undefined) return undefined;
    const agency = agencyOf({ id, text: after });
    if (agency === undefined) return this.#keys.get(keyOf(keys.match));
    return this.#keys.get(keyOf(keys.match, agency)) ?? this.#keys.get(keyOf(keys.match, null));
  }

  close(): void {
    this.#keys.close();
  }
}

/** Notes each change that an undo has reversed, unless the reversal was undone in turn. Hence the latest goes first. */
async function noteTakenBack(keys: RecordKeys, { ledger }: JobStore, undos: readonly Job[]): Promise<void> {
  for (const undo of undos.toReversed()) {
    const undone = undoneBy(undo) ?? '';
    for await (const outcome of ledger.outcomes(undo.id)) {
      if (!isChange(outcome.status) || keys.get(takenBack(undo.id, outcome))) continue;
      keys.set(takenBack(undone, outcome), undo.id);
      keys.set(takenBack(undone), undo.id);
    }
  }
}

/** Notes the records that undos have made, and that no later undo has deleted. */
async function noteBroughtBack(keys: RecordKeys, { ledger }: JobStore, undos: readonly Job[]): Promise<void> {
  for (const undo of undos.toReversed()) {
    for await (const outcome of ledger.outcomes(undo.id)) {
      const gone = keyOf('gone', outcome.format, outcome.id);
      if (outcome.status === 'deleted') keys.set(gone, undo.id);
      if (outcome.status === 'created' && !keys.get(gone))
        for (const key of matchKeysOf(outcome)) keys.set(key, undo.id);
    }
  }
}

/** The key for one change of a job, whose sequence number its reversal shares, or for any of them. */
function takenBack(job: string, change?: Outcome): Key {
  return keyOf('taken back', job, change?.sequence ?? null);
}

/** One for records with no 003, and one for those with a 003, which tells them apart only where both have one. */
function matchKeysOf({ id, keys }: Outcome): Key[] {
  if (keys?.match === undefined || id === null) return [];
  return [keyOf(keys.match), keyOf(keys.match, agencyInIdOfKey(keys.match, id)?.toLowerCase() ?? null)];
}

function keyOf(...parts: readonly (string | number | null)[]): Key {
  return { format: null, id: JSON.stringify(parts) };
}
