import { gauge, type Monitor } from '@accession/service';
import { exportFolderOf } from './exporter.ts';
import { ExportFolder } from './publishing/export-folder.ts';
import type { ExportSettings } from './settings.ts';

/** It asks the folder itself, so it is right after a restart, and while the store is away. */
export function measureExports(monitor: Monitor, settings: ExportSettings): void {
  const folder = new ExportFolder(exportFolderOf(settings), settings.EXPORT_FILE_BASE);
  const age = async (): Promise<number | undefined> => {
    const latest = await folder.latest();
    return latest && folder.holds(latest) ? (Date.now() - Date.parse(latest.created)) / 1000 : undefined;
  };
  monitor.add(gauge('accession_last_dump_age_seconds', 'The time since the last published export was begun.', age));
}
