export { BadDelivery } from './archives/index.ts';
export { type FindOptions, findDeliveries } from './deliveries/find.ts';
export * from './queueing/index.ts';
