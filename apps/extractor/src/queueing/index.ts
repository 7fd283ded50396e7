export type { Queued } from './earlier-job.ts';
export type { QueueingAdapters, QueueingOptions, QueueingProgress } from './fill-job.ts';
export { FolderRecords } from './folder-records.ts';
export { type Delivery, queueDelivery, sourceNamed } from './queue-delivery.ts';
export { type QueueingSettings, queueingSettings } from './settings.ts';
