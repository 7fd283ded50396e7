import { join, resolve } from 'node:path';
import type { Catalogue } from '@accession/catalogue';
import { dataFolder } from '@accession/disk';
import { type JobStore, Lease } from '@accession/jobs';
import type { Logger } from '@accession/logger';
import { pause } from '@accession/service';
import type { Dumper } from './dumps/dumper.ts';
import { wholeCatalogue } from './dumps/whole-catalogue.ts';
import { waitForLoadingJobs } from './loading-jobs.ts';
import { ExportFolder } from './publishing/export-folder.ts';
import type { Manifest } from './publishing/manifest.ts';
import type { ExportSettings } from './settings.ts';

export interface ExportAdapters {
  readonly catalogue: Catalogue;
  readonly jobs: JobStore;
  readonly log: Logger;
}

export interface ExportResult {
  /** Absolute paths, in the order .ttl, .csv, .xml. */
  readonly files: string[];
  readonly written: boolean;
}

/** Publishes new dumps, unless the latest ones are still there and nothing has changed since. */
export async function exportIfChanged(
  { catalogue, jobs, log }: ExportAdapters,
  settings: ExportSettings,
  { signal }: { readonly signal: AbortSignal },
): Promise<ExportResult> {
  const path = resolve(settings.FILE_OUTPUT_DIR ?? dataFolder(settings.ACCESSION_DATA).exports);
  const folder = new ExportFolder(path, settings.EXPORT_FILE_BASE);
  const dumper: Dumper = wholeCatalogue(catalogue, settings);
  const filesOf = ({ dumps }: Manifest): string[] => dumps.map(({ name }) => join(path, name));
  let lease: Lease | undefined;
  while (!lease) {
    signal.throwIfAborted();
    lease = await Lease.take(jobs.leases, `export:${settings.EXPORT_FILE_BASE}`, settings.LEASE_SECONDS);
    if (!lease) await pause(100, signal);
  }
  try {
    await folder.settle(async () => true);
    const latest = await folder.latest();
    if (latest?.revision === (await dumper.revision()) && folder.holds(latest)) {
      return { files: filesOf(latest), written: false };
    }
    await waitForLoadingJobs({ jobs, log }, settings, signal);
    const revision = await dumper.revision();
    const draft = await folder.draft();
    try {
      await dumper.write(draft, signal);
      const dumps = await Promise.all(draft.writers.map((writer) => writer.finish()));
      const manifest = { created: draft.created, revision, dumps };
      await lease.renew();
      await folder.publish(manifest, async () => {});
      if (settings.EXPORT_KEEP) await folder.removeBefore(await folder.keptSince(manifest, settings.EXPORT_KEEP));
      return { files: filesOf(manifest), written: true };
    } catch (error) {
      await Promise.all(draft.writers.map((writer) => writer.close()));
      await lease.renew();
      await folder.settle(async () => true);
      throw error;
    }
  } finally {
    await lease.release();
  }
}
