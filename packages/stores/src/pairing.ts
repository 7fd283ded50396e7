/*
 * A job store is paired with one catalogue: it remembers that catalogue's identity and location. The pairing is made at
 * the first use, and made anew by `rebuild`. From then on, `out-of-step.ts` checks that the two still agree.
 */
import { randomUUID } from 'node:crypto';
import { type Settings, UsageError } from '@accession/config';
import { dataFolder, type dataSettings } from '@accession/disk';
import { Lease, type leaseSettings, type Mark, PAIRING_LEASE } from '@accession/jobs';
import { Differences } from './differences.ts';
import {
  aheadMessage,
  gapsBetween,
  knownCatalogue,
  rememberCatalogue,
  type Stores,
  whyOutOfStep,
} from './out-of-step.ts';
import { reindexOutdated } from './reindex.ts';

export type PairingSettings = Settings<typeof dataSettings & typeof leaseSettings>;

/** Throws a `UsageError` unless the catalogue is the job store's own, and has got as far. It brings outdated triples up to date. */
export async function requireCatalogue(stores: Stores, settings: PairingSettings, signal: AbortSignal): Promise<void> {
  if (!(await isPaired(stores))) await whilePairing(stores, settings, signal, () => pair(stores, settings, signal));
  const reason = await whyOutOfStep(stores);
  if (reason) throw new UsageError(reason);
  if ((await stores.catalogue.outdatedSources()).length === 0) return;
  await whilePairing(stores, settings, signal, () => reindexOutdated(stores, settings.LEASE_SECONDS, signal));
}

export async function whilePairing<T>(
  { jobs }: Stores,
  { LEASE_SECONDS }: PairingSettings,
  signal: AbortSignal,
  work: () => Promise<T>,
): Promise<T> {
  const lease = await Lease.waitFor(jobs.leases, PAIRING_LEASE, LEASE_SECONDS, signal);
  return work().finally(() => lease.release());
}

/** Gives the catalogue the ledger's marks and a new identity, which makes it the only one that the job store accepts. */
export async function stampAsCurrent(stores: Stores): Promise<void> {
  const marks = new Map<string, Mark>();
  for (const [source, { committed }] of await stores.jobs.ledger.marks()) if (committed) marks.set(source, committed);
  const identity = randomUUID();
  await stores.catalogue.stamp(identity, marks);
  await rememberCatalogue(stores, identity);
}

/** A job store that has loaded nothing yet is free to take another catalogue. */
async function isPaired({ jobs }: Stores): Promise<boolean> {
  return (await knownCatalogue(jobs)) !== undefined && (await jobs.ledger.marks()).size > 0;
}

/**
 * Pairs the stores, or throws a `UsageError` if the catalogue has records that the job store does not know. A catalogue
 * of format 1 has no marks, so its records are compared with the ledger instead, this one time.
 */
export async function pair(stores: Stores, settings: PairingSettings, signal: AbortSignal): Promise<void> {
  if (await isPaired(stores)) return;
  // The catalogue is read before the ledger. If another importer begins to load meanwhile, the ledger then knows of it.
  const held = await stores.catalogue.sources();
  const { ahead, identity } = await gapsBetween(stores);
  const loaded = await stores.jobs.ledger.marks();
  const unknown = [...ahead, ...held.filter((source) => !loaded.has(source))];
  if (loaded.size === 0 && unknown.length === 0) return rememberCatalogue(stores, identity);
  if (await isPaired(stores)) return;
  if (loaded.size === 0 || ahead.length > 0) throw new UsageError(aheadMessage(stores, unknown));

  const differences = await Differences.between(stores, {
    scratch: dataFolder(settings.ACCESSION_DATA).scratch,
    signal,
  });
  try {
    const sources = differences.sourcesAhead();
    if (sources.length > 0) throw new UsageError(aheadMessage(stores, sources));
    if (differences.countsExceptLoading().size === 0) await stampAsCurrent(stores);
  } finally {
    differences.close();
  }
}
