export { adoptCatalogue } from './adopt.ts';
export { forgetBuckets, requireBuckets } from './buckets.ts';
export { checkCatalogue, checkLedger, type Findings, pairsIn } from './check.ts';
export { claimDataFolder, nameJobStore, requireJobStore, requireNoJobStore } from './data-folder.ts';
export { jobStoreSettings, openExistingJobStore, openJobStore } from './open.ts';
export { requireCatalogue } from './pairing.ts';
export { rebuild } from './rebuild.ts';
export { whyOutOfStep } from './standing.ts';
