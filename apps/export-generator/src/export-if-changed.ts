import { EVERYTHING } from '@accession/publishing';
import { type ExportAdapters, Exporter, type Registry, type Turn } from './exporter.ts';
import { isMadeUnder, type Manifest } from './publishing/manifest.ts';
import type { ExportSettings } from './settings.ts';
import { JobUnfinished } from './whole-jobs.ts';

export interface ExportResult {
  /** Absolute paths, in the order .ttl, .csv, .xml. */
  readonly files: string[];
  readonly written: boolean;
}

export const FOLDER_ONLY: Registry = {
  isRegistered: async () => true,
  register: async () => {},
  registered: async () => [],
  forget: async () => {},
  withdraw: async ({ tasks }) => tasks.length === 0,
};

/**
 * Publishes new dumps, unless the latest ones are still there and new ones would be the same, or a job is partly
 * loaded. Either way, it removes the dumps that the scope does not cover. It makes no task.
 */
export function exportIfChanged(
  adapters: ExportAdapters,
  settings: ExportSettings,
  { signal }: { readonly signal: AbortSignal },
): Promise<ExportResult> {
  const exporter = new Exporter(adapters, FOLDER_ONLY, settings, signal);
  return exporter.inTurn(async (turn) => {
    try {
      const result = await bringUpToDate(exporter, turn);
      await exporter.noteSuccess();
      return result;
    } catch (error) {
      await exporter.noteFailure(error);
      if (!(error instanceof JobUnfinished)) throw error;
      adapters.log.warn(error.message);
      const current = await latestIfThere(exporter);
      return { files: current ? exporter.pathsOf(current) : [], written: false };
    }
  });
}

async function bringUpToDate(exporter: Exporter, turn: Turn): Promise<ExportResult> {
  await exporter.requireCatalogue();
  const publishing = await exporter.prepareFolder();
  const revision = await (await exporter.dumper(publishing)).revision();
  const before = await latestIfThere(exporter);
  if (before?.revision && before.revision === revision && isMadeUnder(publishing, before)) {
    return { files: exporter.pathsOf(before), written: false };
  }
  const manifest = await exporter.write(publishing);
  // The scope may have narrowed meanwhile.
  const current = await latestIfThere(exporter);
  if (current && manifest.revision === null && contentsOf(manifest) === contentsOf(current)) {
    // The new dumps are the same as the published ones, so their hidden files are removed.
    await exporter.prepareFolder();
    return { files: exporter.pathsOf(current), written: false };
  }
  await exporter.publish(turn, manifest);
  return { files: exporter.pathsOf(manifest), written: true };
}

async function latestIfThere({ folder }: Exporter): Promise<Manifest | undefined> {
  const latest = await folder.latest();
  return latest && folder.holds(latest) ? latest : undefined;
}

function contentsOf({ dumps, scope = EVERYTHING, askedScope, about }: Manifest): string {
  return JSON.stringify([dumps.map(({ extension, sha256 }) => extension + sha256), scope, askedScope, about]);
}
