export { type ExportAdapters, type ExportResult, exportIfChanged } from './exporter.ts';
export { type ExportSettings, exportSettings } from './settings.ts';
