export { type Absence, mayHideRecords, presenceKeyOf, whyIncomplete, whyKeepAbsent } from './absent.ts';
export { changedSince } from './changed-since.ts';
export { decide, type Held, type IncomingRecord, type Rules } from './decide.ts';
export { decideDeletion } from './deletions.ts';
export { deliveredText, type ExistingRecord, newestText } from './existing-record.ts';
export { type GuardRules, objectionTo } from './guards.ts';
export { needsNewKeys } from './id-in-use.ts';
export { agencyOf, areAlike, identityIn, marcIn, matching } from './matching.ts';
export * from './order.ts';
export { decideDelivered, rowToSend } from './profiled.ts';
export { decideReapplication } from './reapply.ts';
export {
  type RecordItem,
  rejected,
  resolveOaiDeletion,
  resolveRepeatedId,
  resolveSharedName,
  superseded,
} from './repeated-ids.ts';
export { doublingJob, type HandedDelivery, type Repeated, repeatedJob, wouldDouble } from './repeats.ts';
export { decideReversal, reversalOf } from './reversal.ts';
export { abandoned, rowFor, rowWithoutTarget, skippedRow, unloaded } from './rows.ts';
export { oaiNameOf } from './same-record.ts';
export { groupsOfSameTitle, isSameTitle, MOST_WITH_NUMBER, type TitleKeys, titleKeysOf } from './same-title.ts';
export { sourceKey, sourceMeant } from './source-names.ts';
export { howUndone, undoKey, undoOf, whyNotUndoable } from './undo.ts';
