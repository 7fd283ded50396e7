export { itemMessage, readItemMessage, statedSequence } from './item-messages.ts';
export { recordLoadTarget } from './record-load-api/record-load-target.ts';
export { type RecordLoadSettings, recordLoadSettings } from './record-load-api/settings.ts';
export { RECORD_LOAD_API } from './request.ts';
export { readRequestMessage, refuseHalfDone } from './request-messages.ts';
