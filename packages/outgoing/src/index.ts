export * from './dashboard-exchange.ts';
export * from './outgoing-id.ts';
export * from './outgoing-record.ts';
export * from './shown-receipts.ts';
