/*
 * From format 1 to format 2. No transaction can cover this, so each write is one that any process would work out the
 * same, and does nothing the second time. A migration that was killed is thus simply run again, and several may run at once.
 */
import { isDeadProcess } from '@accession/disk';
import { type Opening, retry } from '@accession/service';
import type { Document } from 'mongodb';
import { countChanges } from '../feed.ts';
import { chunkId } from '../ledger.ts';
import { isForCatalogue, type Job } from '../model/job.ts';
import { openParts } from '../model/transitions.ts';
import { type CommittedChunk, LEDGER, type PlannedChunk } from './chunk-document.ts';
import type { Connection } from './connection.ts';
import { HAS_RUN_OUT, LEASES } from './mongo-leases.ts';
import { type LedgerToMigrate, numberCommits } from './number-commits.ts';

interface StoreToMigrate extends LedgerToMigrate {
  /** Whether another process has finished the migration, so that importers may be at work again. */
  isMigratedByOther(): Promise<boolean>;
}

const FORMAT_1_LEASE = { _id: { $gt: '' }, holder: { $exists: true } };

export async function migrateFromFormat1(store: StoreToMigrate, opening: Opening): Promise<void> {
  await shutOutFormat1(store.connection, opening);
  await store.jobs.migrateFromFormat1();
  const steps = await numberCommits(store);
  for (const job of await store.jobs.list({ unfinished: true })) await carryOverPlans(store, job, steps);
  await store.connection.retryWhileAway(() => store.connection.collection('loadProcesses').drop());
  await store.connection.dropIndex(LEDGER, 'committedAt_1__id_1');
}

/**
 * Waits for processes of the earlier release to let go of their leases, and stops them from taking another. Their lease
 * documents have no `name`. A unique index on `name` allows only one document without it, and this function writes that
 * one.
 */
async function shutOutFormat1(connection: Connection, { log, signal, patienceMs }: Opening): Promise<void> {
  const leases = connection.collection<Document & { _id: string }>(LEASES);
  const message = 'an earlier release of Accession is still at work on this MongoDB database: stop it';
  const seal = async (): Promise<void> => {
    for (const { _id, holder } of await leases.find(FORMAT_1_LEASE).toArray()) {
      const unlessLive = isDeadProcess(holder) ? {} : { $expr: HAS_RUN_OUT };
      await leases.deleteOne({ _id, holder, ...unlessLive });
    }
    if (await leases.findOne(FORMAT_1_LEASE)) throw new Error(message);
    await leases.updateOne({ _id: 'format 1 is shut out' }, { $set: { since: 2 } }, { upsert: true });
    await leases.createIndex({ name: 1 }, { unique: true });
  };
  await retry(() => connection.retryWhileAway(seal), {
    // A lease of a process that was killed on another machine takes up to half a minute to run out.
    forMs: 2 * patienceMs,
    onRetry: () => log.warn(`${message}; waiting`),
    signal,
  });
}

/**
 * A part's first chunk without results may have a plan in doubt, which gets its step and its progress. Format 1 may have
 * planned the next chunk too, but never loaded that one, so its plan is withdrawn.
 */
async function carryOverPlans(store: StoreToMigrate, job: Job, steps: Map<string, number>): Promise<void> {
  const { connection, packer } = store;
  const chunks = connection.collection<Partial<CommittedChunk> & Pick<PlannedChunk, '_id' | 'holder'>>(LEDGER);
  const processes = connection.collection<{ _id: string; process: unknown }>('loadProcesses');
  for (const part of openParts(job)) {
    const find = (chunk: number): Promise<Partial<CommittedChunk> | null> =>
      connection.retryWhileAway(() => chunks.findOne({ _id: chunkId({ job: job.id, part, chunk }) }));
    const change = ({ _id, holder }: Partial<CommittedChunk>, update: Document): Promise<unknown> =>
      connection.retryWhileAway(() => chunks.updateOne({ _id, holder, committedAt: { $exists: false } }, update));

    let first = job.parts[part]?.chunks ?? 0;
    while ((await find(first))?.committedAt) first += 1;
    const [inDoubt, neverLoaded] = [await find(first), await find(first + 1)];
    // From here on, any importer that comes to these chunks changes their holder.
    if (await store.isMigratedByOther()) return;
    if (neverLoaded) await change(neverLoaded, { $unset: { outcomes: 1, texts: 1 } });
    if (!inDoubt?.outcomes) continue;
    const stored = await connection.retryWhileAway(() => processes.findOne({ _id: inDoubt._id }));
    const hasStep = isForCatalogue(job) && countChanges(await packer.unpack(inDoubt.outcomes), job.dryRun) > 0;
    const step = hasStep ? (steps.get(job.source) ?? 0) + 1 : undefined;
    await change(inDoubt, { $set: { step, progress: stored ? JSON.stringify(stored.process) : undefined } });
  }
}
