export { adoptCatalogue } from './adopt.ts';
export { forgetBuckets, requireBuckets } from './buckets.ts';
export { checkCatalogue, checkLedger, type Findings, recordsHeldTwice } from './check.ts';
export { bindDataFolder, claimDataFolder, requireJobStore, requireNoJobStore } from './data-folder.ts';
export { jobStoreSettings, openExistingJobStore, openJobStore } from './open.ts';
export { whyOutOfStep } from './out-of-step.ts';
export { requireCatalogue } from './pairing.ts';
export { rebuild } from './rebuild.ts';
