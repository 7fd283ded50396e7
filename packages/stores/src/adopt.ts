import { randomUUID } from 'node:crypto';
import { UsageError } from '@accession/config';
import { dataFolder } from '@accession/disk';
import {
  CATALOGUE,
  type Job,
  type JobStore,
  type Lease,
  type LedgerRow,
  leavePart,
  makeReady,
  newJob,
  openParts,
  turnOf,
} from '@accession/jobs';
import { describe, recordFromText } from '@accession/records';
import { type Difference, Differences } from './differences.ts';
import { gapsBetween, type Stores } from './out-of-step.ts';
import { type PairingSettings, stampAsCurrent } from './pairing.ts';
import { whileNothingLoads } from './rebuild.ts';

const BROKE_OFF = { status: 500, message: 'it broke off, and a later job did the rest' };

/**
 * Makes the ledger say what the catalogue holds, for when the right job store is lost. Each source that differs gets a
 * job, whose changes tell the feed's followers of the difference. No record in the catalogue is touched.
 */
export function adoptCatalogue(stores: Stores, settings: PairingSettings, signal: AbortSignal): Promise<Job[]> {
  const { jobs } = stores;
  return whileNothingLoads(stores, settings, signal, async (leases) => {
    const { scratch } = dataFolder(settings.ACCESSION_DATA);
    const differences = await Differences.between(stores, { scratch, signal });
    try {
      await refuseIfOnlyBehind(stores, differences);
      await withdrawPlans(jobs, leases);
      const made: Job[] = [];
      for (const [source, total] of differences.counts()) {
        const holder = leases.get(source)?.holder ?? '';
        made.push(await enterInLedger(stores, { source, total, holder }, differences.batchesOf(source)));
      }
      await stampAsCurrent(stores);
      return made;
    } finally {
      differences.close();
    }
  });
}

/**
 * Adopting a catalogue that is merely out of date would tell every follower to drop changes that `rebuild` can restore.
 */
async function refuseIfOnlyBehind(stores: Stores, differences: Differences): Promise<void> {
  const { behind, ahead } = await gapsBetween(stores);
  const isAhead = ahead.length + differences.sourcesAhead().length > 0;
  if (isAhead || behind.length === 0 || differences.counts().size === 0 || differences.countPruned() > 0) return;
  throw new UsageError(
    `the catalogue ${stores.catalogue.location} only lacks changes that the ledger has, so nothing was changed. ` +
      'Run "accession rebuild" without --keep-catalogue; "accession undo" takes a job back',
  );
}

/** A plan in doubt was made for another state of the catalogue. Its job plans those records again. */
async function withdrawPlans(jobs: JobStore, leases: ReadonlyMap<string, Lease>): Promise<void> {
  for (const unfinished of await jobs.list({ target: CATALOGUE, unfinished: true })) {
    const holder = leases.get(unfinished.source)?.holder;
    if (!holder || unfinished.dryRun) continue;
    for (const part of openParts(unfinished)) {
      const { job, inDoubt } = await jobs.ledger.claim(unfinished.id, part, holder);
      if (inDoubt) await jobs.ledger.withdraw(inDoubt);
      if (job.origin.kind === 'adoption') await jobs.ledger.endPart(turnOf({ job, part }, holder), BROKE_OFF);
      else await jobs.update(job.id, (stored) => leavePart(stored, part, holder));
    }
  }
}

/** Adds a job whose outcomes are these differences, and commits it without loading anything. */
async function enterInLedger(
  { jobs, catalogue }: Stores,
  { source, total, holder }: { readonly source: string; readonly total: number; readonly holder: string },
  batches: AsyncIterable<readonly Difference[]>,
): Promise<Job> {
  const part = 'UPSERT';
  const task = { source, target: CATALOGUE, priority: 'bulk', operation: part, dryRun: false } as const;
  const identity = { id: randomUUID(), key: null, createdAt: new Date().toISOString() };
  const { id } = await jobs.add(makeReady(newJob(task, { kind: 'adoption' }, identity), total));
  let { job } = await jobs.ledger.claim(id, part, holder);
  let step = (await jobs.ledger.marks(source)).get(source)?.committed?.step ?? 0;
  for await (const batch of batches) {
    const found = await catalogue.find(source, batch);
    // The unedited texts of such a record belong to another version, so they are deleted.
    const unedited = await jobs.unedited.get(
      source,
      batch.map(({ id }) => id),
    );
    const rows = batch.map((difference, index) => ({
      ...rowOf(difference, job.counts.read + index + 1),
      ...(unedited.has(difference.id) && { savesUnedited: true as const, uneditedBefore: unedited.get(difference.id) }),
      keys: found[index]?.[0]?.keys ?? difference.keys,
    }));
    const plan = { ...turnOf({ job, part }, holder), source, dryRun: false, rows, step: ++step };
    await jobs.ledger.plan(plan);
    job = await jobs.ledger.commit(plan, { rows });
  }
  return jobs.ledger.endPart(turnOf({ job, part }, holder));
}

function rowOf({ format, id, held, expected }: Difference, sequence: number): LedgerRow {
  const text = held ?? expected;
  return {
    sequence,
    position: { entry: null, number: sequence },
    status: held === null ? 'deleted' : expected === null ? 'created' : 'updated',
    format,
    id,
    reason: null,
    notes: [],
    ...(text && describe(recordFromText({ format, id }, text))),
    before: expected ?? undefined,
    after: held ?? undefined,
  };
}
