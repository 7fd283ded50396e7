export { BadDelivery } from '@accession/archives';
export { type FindOptions, findDeliveries } from './deliveries/find.ts';
export type { Result } from './deliveries/take.ts';
export { measureDeliveries } from './metrics.ts';
export * from './queueing/index.ts';
export { type RecordsOptions, watchInbox } from './records-mode.ts';
export { requestFor } from './request.ts';
export { type ExtractorSettings, extractorSettings, type InboxSettings, inboxSettings } from './settings.ts';
export { watchUploads } from './watch-uploads.ts';
