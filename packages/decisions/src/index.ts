export { type Absence, isBlind, presenceOf, whyIncomplete, whyKeepAbsent } from './absent.ts';
export { decide, type Held, type IncomingRecord, type Rules } from './decide.ts';
export { decideDeletion } from './deletions.ts';
export { type GuardRules, objectionTo } from './guards.ts';
export { needsNewKeys } from './id-in-use.ts';
export { deliveredText, type Known, newestText } from './known.ts';
export { agencyOf, areAlike, identityIn, marcIn, matching } from './matching.ts';
export * from './order.ts';
export { changedSince } from './preview.ts';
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
export { doublingJob, type Handed, type Repeated, repeatedJob, wouldDouble } from './repeats.ts';
export { decideReversal, reversalOf } from './reversal.ts';
export { abandoned, rowFor, rowWithoutTarget, skippedRow, unloaded } from './rows.ts';
export { oaiNameOf } from './same-record.ts';
export { groupsOfSameTitle, isSameTitle, MOST_WITH_NUMBER, type TitleKeys, titleKeysOf } from './same-title.ts';
export { sourceKey, sourceMeant } from './sources.ts';
export { howUndone, undoKey, undoOf, whyNotUndoable } from './undo.ts';
