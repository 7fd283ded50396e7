export { deletionOfAbsent, whyKeepAbsent } from './absent.ts';
export { decide, type IncomingRecord } from './decide.ts';
export * from './order.ts';
export { type RecordItem, settleRepeatedId } from './repeated-ids.ts';
export { isLoaded } from './repeats.ts';
export { decideReversal, reversalOf } from './reversal.ts';
export { abandoned, rowFor, rowWithoutTarget, unloaded } from './rows.ts';
export { isUndone, undoKey, undoOf, whyNotUndoable } from './undo.ts';
