export {
  type Delivery,
  type Queued,
  type QueueingAdapters,
  type QueueingOptions,
  type QueueingProgress,
  queueDelivery,
} from './queue-delivery.ts';
export { type QueueingSettings, queueingSettings } from './settings.ts';
