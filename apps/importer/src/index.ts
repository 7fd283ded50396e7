export { catalogueTarget } from './catalogue/catalogue-target.ts';
export { type ImportAdapters, type ImportOptions, importJobs } from './importer.ts';
export { measureImports } from './metrics.ts';
export { recordLoadTarget } from './record-load-api/record-load-target.ts';
export { recordLoadSettings } from './record-load-api/settings.ts';
export { importerSettings, importSettings } from './settings.ts';
export type { Target } from './target.ts';
