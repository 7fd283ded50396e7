export { followLedger } from './follow-ledger.ts';
export { measureStash } from './metrics.ts';
export type { PublishedDay } from './query/publish-days.ts';
export { type StashSettings, stasherSettings, stashSettings } from './settings.ts';
export type { Buckets } from './stash.ts';
export { openBuckets } from './stash.ts';
export { type Stashed, stashLedger } from './stash-ledger.ts';
