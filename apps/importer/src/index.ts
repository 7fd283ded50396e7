export { catalogueTarget } from './catalogue/catalogue-target.ts';
export { type ImportAdapters, type ImportOptions, importJobs } from './importer.ts';
export { measureImports } from './metrics.ts';
export { importerSettings, importSettings } from './settings.ts';
