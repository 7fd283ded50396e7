import type { AnyBulkWriteOperation, Collection, Document } from 'mongodb';
import { countChanges } from '../feed.ts';
import { isForCatalogue, type Job } from '../model/job.ts';
import { isFinished } from '../model/transitions.ts';
import { COMMITTED, type CommittedChunk, LEDGER } from './chunk-document.ts';
import type { Connection } from './connection.ts';
import type { JobDocuments } from './job-documents.ts';
import { inLoadedOrder, type TimedChunk } from './loaded-order.ts';
import type { RowPacker } from './packed-rows.ts';

export interface LedgerToMigrate {
  readonly connection: Connection;
  readonly jobs: JobDocuments;
  readonly packer: RowPacker;
}

const CHUNKS_A_PAGE = 100;
const BY_TIME = { committedAt: 1, _id: 1 } as const;

/** Gives each committed chunk of format 1 its place in the feed. Returns the last step of each source. */
export async function numberCommits(store: LedgerToMigrate): Promise<Map<string, number>> {
  const { connection, jobs, packer } = store;
  const chunks = connection.collection<CommittedChunk>(LEDGER);
  const inPlaceOf = await misplacedByTime(store, chunks);
  const steps = new Map<string, number>();
  let [commit, position] = [0, 0];
  let job: Job | undefined;
  for await (const page of committedByTime(connection, chunks)) {
    const updates: AnyBulkWriteOperation<CommittedChunk>[] = [];
    for (const timed of page) {
      const other = inPlaceOf.get(timed._id);
      const chunk = other === undefined ? timed : await chunkWithId(connection, other);
      const { _id, job: id, source, dryRun, outcomes, loader, committedAt } = chunk;
      if (job?.id !== id) job = await jobs.get(id);
      const changes = countChanges(await packer.unpack(outcomes), dryRun);
      const step = job && changes > 0 && isForCatalogue(job) ? (steps.get(source) ?? 0) + 1 : undefined;
      if (step) steps.set(source, step);
      [commit, position] = [commit + 1, position + changes];
      const $set = { commit, position, changes, step };
      updates.push({ updateOne: { filter: { _id, commit: { $exists: false } }, update: { $set } } });
      // Format 1 wrote these in batches, which a crash may have cut off.
      if (loader && job && !isFinished(job)) {
        await jobs.logReport({ id: _id, job: id, committedAt, report: JSON.parse(loader) });
      }
    }
    await connection.retryWhileAway(() => chunks.bulkWrite(updates));
  }
  return steps;
}

/** For each chunk that a wrong clock has put out of place, the chunk of its source that belongs there. */
async function misplacedByTime(
  store: LedgerToMigrate,
  chunks: Collection<CommittedChunk>,
): Promise<Map<string, string>> {
  const { connection, jobs, packer } = store;
  const bySource = new Map<string, TimedChunk[]>();
  let job: Job | undefined;
  for await (const page of committedByTime(connection, chunks)) {
    for (const { _id, job: id, source, dryRun } of page) {
      if (job?.id !== id) job = await jobs.get(id);
      if (!job || dryRun || !isForCatalogue(job)) continue;
      if (!bySource.has(source)) bySource.set(source, []);
      bySource.get(source)?.push({ id: _id, jobNumber: job.number });
    }
  }
  const inPlaceOf = new Map<string, string>();
  for (const byTime of bySource.values()) {
    const loaded = await inLoadedOrder(byTime, async ({ id }) => {
      const { outcomes, texts } = await chunkWithId(connection, id);
      return packer.unpack(outcomes, texts);
    });
    for (const [index, { id }] of byTime.entries()) {
      const right = loaded[index]?.id ?? id;
      if (right !== id) inPlaceOf.set(id, right);
    }
  }
  return inPlaceOf;
}

async function chunkWithId(connection: Connection, _id: string): Promise<CommittedChunk> {
  const chunk = await connection.retryWhileAway(() => connection.collection<CommittedChunk>(LEDGER).findOne({ _id }));
  if (!chunk) throw new Error(`the ledger lacks the chunk ${_id}`);
  return chunk;
}

async function* committedByTime(
  connection: Connection,
  chunks: Collection<CommittedChunk>,
): AsyncIterable<CommittedChunk[]> {
  const options = { sort: BY_TIME, limit: CHUNKS_A_PAGE, projection: { texts: 0, stems: 0 } };
  for (let rest: Document = {}; ; ) {
    const page = await connection.retryWhileAway(() => chunks.find({ $and: [COMMITTED, rest] }, options).toArray());
    const last = page.at(-1);
    if (!last) return;
    yield page;
    const { committedAt, _id } = last;
    rest = { committedAt: { $gte: committedAt }, $nor: [{ committedAt, _id: { $lte: _id } }] };
  }
}
