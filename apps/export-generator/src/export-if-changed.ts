import { type ExportAdapters, Exporter, type Registry } from './exporter.ts';
import type { Manifest } from './publishing/manifest.ts';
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
  forget: async () => {},
};

/**
 * Publishes new dumps, unless the latest ones are still there and new ones would be the same, or a job is partly
 * loaded. It makes no task.
 */
export function exportIfChanged(
  adapters: ExportAdapters,
  settings: ExportSettings,
  { signal }: { readonly signal: AbortSignal },
): Promise<ExportResult> {
  const exporter = new Exporter(adapters, FOLDER_ONLY, settings, signal);
  return exporter.inTurn(async (turn) => {
    await exporter.requireCatalogue();
    await exporter.settle();
    const dumper = await exporter.dumper();
    const latest = await exporter.folder.latest();
    const current = latest && exporter.folder.holds(latest) ? latest : undefined;
    if (current?.revision && current.revision === (await dumper.revision())) {
      return { files: exporter.pathsOf(current), written: false };
    }
    const manifest = await exporter.write(dumper).catch((error) => {
      if (!(error instanceof JobUnfinished)) throw error;
      adapters.log.warn(error.message);
    });
    if (!manifest) return { files: current ? exporter.pathsOf(current) : [], written: false };
    if (current && manifest.revision === null && contentsOf(manifest) === contentsOf(current)) {
      await exporter.settle();
      return { files: exporter.pathsOf(current), written: false };
    }
    await exporter.publish(turn, manifest);
    return { files: exporter.pathsOf(manifest), written: true };
  });
}

function contentsOf({ dumps }: Manifest): string {
  return dumps.map(({ extension, sha256 }) => extension + sha256).join();
}
