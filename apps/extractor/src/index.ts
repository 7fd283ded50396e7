export { BadDelivery } from './archives/index.ts';
export { type FindOptions, findDeliveries } from './deliveries/find.ts';
