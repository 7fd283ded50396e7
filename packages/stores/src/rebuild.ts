import type { Catalogue } from '@accession/catalogue';
import { counted, UsageError } from '@accession/config';
import { dataFolder } from '@accession/disk';
import { CATALOGUE, Lease, sourceLease } from '@accession/jobs';
import { inBatches } from '@accession/service';
import { type ComparingOptions, type Difference, Differences } from './differences.ts';
import { aheadMessage, gapsBetween, type Stores } from './out-of-step.ts';
import { type PairingSettings, pair, stampAsCurrent, whilePairing } from './pairing.ts';
import { reindexSource } from './reindex.ts';

const REWRITE_BATCH = { items: 200, size: 4 << 20, sizeOf: ({ text }: { text: string }): number => text.length };

export interface RebuildOptions {
  readonly signal: AbortSignal;
  /** The embedded catalogue, if a SPARQL store is being filled. It may have texts that the ledger has pruned. */
  readonly embedded?: Catalogue | undefined;
}

/**
 * Makes the catalogue hold what the ledger says, by writing only what differs. The marks are written last, so a
 * half-filled catalogue is still refused, and the next call finishes it. Returns the number of records written or
 * removed.
 */
export function rebuild(stores: Stores, settings: PairingSettings, options: RebuildOptions): Promise<number> {
  const { signal } = options;
  return whileNothingLoads(stores, settings, signal, async () => {
    await pair(stores, settings, signal);
    const { ahead, marks } = await gapsBetween(stores);
    if (ahead.length > 0) throw new UsageError(aheadMessage(stores, ahead));
    const comparing = { scratch: dataFolder(settings.ACCESSION_DATA).scratch, signal };
    const differences = await Differences.between(stores, {
      ...comparing,
      trustsHeldText: (source) => marks.has(source),
    });
    try {
      const unmarkedAhead = differences.sourcesAhead().filter((source) => !marks.has(source));
      if (unmarkedAhead.length > 0) throw new UsageError(aheadMessage(stores, unmarkedAhead));
      if (differences.countPruned() > 0) await requirePrunedTexts(stores, differences, options.embedded, comparing);

      for (const source of await stores.catalogue.outdatedSources()) await reindexSource(stores, source, signal);
      let changed = 0;
      for (const source of differences.counts().keys()) {
        for await (const batch of differences.batchesOf(source)) {
          signal.throwIfAborted();
          await restore(stores.catalogue, source, batch, options.embedded);
          changed += batch.length;
        }
      }
      for (const source of await stores.catalogue.sources()) {
        if (await stores.catalogue.lacksTriples(source)) changed += await rewriteAllRecords(stores.catalogue, source);
      }
      await stampAsCurrent(stores);
      return changed;
    } finally {
      differences.close();
    }
  });
}

/**
 * Does the work while holding the lease of every source that has records or a job. A source that is new meanwhile is
 * not loaded either, since importers take no new work during pairing.
 */
export function whileNothingLoads<T>(
  stores: Stores,
  settings: PairingSettings,
  signal: AbortSignal,
  work: (leases: ReadonlyMap<string, Lease>) => Promise<T>,
): Promise<T> {
  const { jobs, catalogue } = stores;
  return whilePairing(stores, settings, signal, async () => {
    const leases = new Map<string, Lease>();
    try {
      // The unfinished jobs are read first. A job that ends meanwhile then shows in the marks, and its source is not
      // missed.
      const loading = (await jobs.list({ target: CATALOGUE, unfinished: true })).map(({ source }) => source);
      const loaded = [...(await jobs.ledger.marks()).keys(), ...(await catalogue.sources())];
      for (const source of new Set([...loading, ...loaded])) {
        const name = sourceLease({ source, target: CATALOGUE });
        leases.set(source, await Lease.waitFor(jobs.leases, name, settings.LEASE_SECONDS, signal));
      }
      return await work(leases);
    } finally {
      for (const lease of leases.values()) await lease.release();
    }
  });
}

async function requirePrunedTexts(
  { jobs }: Stores,
  differences: Differences,
  embedded: Catalogue | undefined,
  comparing: ComparingOptions,
): Promise<void> {
  const inEmbedded = embedded && (await Differences.between({ jobs, catalogue: embedded }, comparing));
  const isWholeAndCurrent = inEmbedded?.countsExceptLoading().size === 0;
  inEmbedded?.close();
  if (isWholeAndCurrent) return;
  throw new UsageError(
    `the ledger lacks the texts of ${counted(differences.countPruned(), 'record')}, which an earlier release pruned, so nothing was changed. ` +
      'Restore the catalogue from a backup and rebuild again. Or go on without those records, with ' +
      '"accession rebuild --keep-catalogue", and load their deliveries again',
  );
}

/** Writes each of a source's records as if it were new, which puts back its triples. Gives their number. */
async function rewriteAllRecords(catalogue: Catalogue, source: string): Promise<number> {
  let count = 0;
  for await (const records of inBatches(catalogue.records({ source }), REWRITE_BATCH)) {
    await restore(
      catalogue,
      source,
      records.map(({ text, ...key }) => ({ ...key, held: null, expected: text })),
    );
    count += records.length;
  }
  return count;
}

async function restore(
  catalogue: Catalogue,
  source: string,
  batch: readonly Difference[],
  embedded?: Catalogue,
): Promise<void> {
  const changes = [];
  const found = await catalogue.find(source, batch);
  for (const [index, { format, id, held, expected, keys }] of batch.entries()) {
    const after = expected === undefined ? (await embedded?.get(source, [{ format, id }]))?.[0] : expected;
    changes.push({ format, id, before: held, after: after ?? null, keys, keysBefore: found[index]?.[0]?.keys });
  }
  const [refusal] = await catalogue.restore(source, changes);
  if (!refusal) return;
  throw new Error(
    `the catalogue ${catalogue.location} refuses the record ${changes[refusal.index]?.id} of the source "${source}" ` +
      `(${refusal.reason}). Mend or delete that record in the catalogue that you had before, and rebuild again`,
  );
}
