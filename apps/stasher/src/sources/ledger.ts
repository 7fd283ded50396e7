import { type FeedChange, findFollower, type JobStore, jobIri, saveFollower } from '@accession/jobs';
import { recordIri } from '@accession/records';
import { readArchived } from '../archive/archive-file.ts';
import type { Day } from '../days.ts';
import { doiLink } from '../doi.ts';
import type { StashSettings } from '../settings.ts';
import type { Stash } from '../stash.ts';
import type { DepositSource } from './deposit-source.ts';

/** Where each day's changes begin and end in the feed. If a clock was wrong, changes of other days lie between. */
type DaySpans = Record<Day, readonly [first: number, last: number]>;

/** The record that a deposit is about. */
export interface NamedRecord extends Pick<FeedChange, 'source' | 'format' | 'id'> {
  readonly iri: string;
}

const JOB_IRI_START = jobIri('');

const RELATIONS = { created: 'creates', updated: 'updates', deleted: 'deletes', fixed: 'fixes' } as const;

/**
 * Follows the feed for one run. A change belongs to the day of its commit, by whatever clock. So it is the feed's new
 * changes, and not the date, that say which days must be made again.
 */
export async function ledgerSource(
  jobs: JobStore,
  { archive, signal }: Stash,
  settings: StashSettings,
): Promise<DepositSource> {
  const name = `stasher for ${archive.location}`;
  const { position: reached = 0, state } = (await findFollower<DaySpans>(jobs, name)) ?? {};
  const spans = { ...state };
  const gained = new Set<Day>();
  const head = await jobs.feed.head();
  for await (const change of jobs.feed.read({ after: reached, until: head })) {
    signal.throwIfAborted();
    const day = dayOfChange(change);
    spans[day] = [spans[day]?.[0] ?? change.position, change.position];
    gained.add(day);
  }

  return {
    isAppendOnly: true,
    isCompressed: !settings.STASH_PLAIN_FILES && !settings.ARCHIVE_S3_BUCKET,
    namesRecords: true,
    mayHaveLost: () => false,
    days: Object.keys(spans),
    gained,

    async fetch(day, take) {
      const [first, last] = spans[day] ?? [1, 0];
      const ownJobs = new Set<unknown>();
      for await (const change of last > 0 ? jobs.feed.read({ after: first - 1, until: last }) : []) {
        if (dayOfChange(change) !== day) continue;
        const deposit = depositOf(change);
        ownJobs.add(deposit.subj_id);
        take(JSON.stringify(deposit));
      }
      // The day may have begun under another ledger, as before a move to MongoDB.
      await readArchived(archive, day, (deposit, text) => {
        if (!ownJobs.has(deposit.subj_id)) take(text);
      });
    },

    async finish() {
      if (head > reached) await saveFollower(jobs, { name, position: head, needsTexts: false, state: spans });
    },
  };
}

export function isFromLedger({ subj_id: subject }: Record<string, unknown>): boolean {
  return typeof subject === 'string' && subject.startsWith(JOB_IRI_START);
}

function dayOfChange({ committedAt }: FeedChange): Day {
  return committedAt.slice(0, 10);
}

function depositOf(change: FeedChange): Record<string, unknown> {
  const { job, sequence, source, format, id, status, doi, committedAt } = change;
  const record: NamedRecord = { source, format, id, iri: recordIri(source, change) };
  return {
    id: `${job}-${sequence}`,
    subj_id: jobIri(job),
    obj_id: doi ? doiLink(doi) : record.iri,
    relation_type_id: RELATIONS[status],
    source_id: source,
    occurred_at: committedAt,
    timestamp: committedAt,
    record,
  };
}
