export { decodeItem, encodeItem, type Item, itemMessage } from './item.ts';
export { Lease, leaseSettings } from './lease.ts';
export * from './model/job.ts';
export * from './model/outcome.ts';
export * from './model/transitions.ts';
export { jobStoreSettings, openExistingJobStore, openJobStore } from './open.ts';
export { type RejectsFile, rejectsFileOf, writeRejectsFile } from './rejects-file.ts';
export type * from './store.ts';
