export { checkDumps } from './check-dumps.ts';
export { csvLine } from './dumps/csv.ts';
export { cellOf } from './dumps/terms.ts';
export { type ExportResult, exportIfChanged } from './export-if-changed.ts';
export type { ExportAdapters } from './exporter.ts';
export { measureExports } from './metrics.ts';
export type { Dump, Manifest } from './publishing/manifest.ts';
export { type ExportSettings, exportSettings, serviceSettings } from './settings.ts';
export { hasWrongPublishFile, watchPublishing } from './watch-publishing.ts';
