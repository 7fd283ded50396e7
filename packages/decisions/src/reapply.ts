import type { Incoming, LedgerRow } from '@accession/jobs';
import {
  describe,
  type MarcRecord,
  type MatchKeys,
  numberKeysOf,
  numbersToKeep,
  recordFromText,
} from '@accession/records';
import { IDENTICAL, type IncomingRecord, type Rules } from './decide.ts';
import { deliveredText, type ExistingRecord, newestText, savingUnedited } from './existing-record.ts';
import { marcIn } from './matching.ts';
import { applyProfile, passedRow, stoppedRow } from './profiled.ts';
import { skippedRow } from './rows.ts';

export type Reapplication = Extract<Incoming, { kind: 'reapplication' }>;

/** What today's profile makes of a record's newest delivered version. */
export function decideReapplication(
  rules: Rules,
  action: Reapplication,
  existing: ExistingRecord | undefined,
): LedgerRow {
  if (!existing) return skippedRow(action, 'superseded', 'it has been deleted meanwhile');
  const text = newestText(existing);
  const incoming = asIncoming(action, text);
  if (existing.format === 'rdf') return skippedRow(incoming, 'identical', IDENTICAL);

  const record = marcIn({ text });
  const keys = keysOf(rules, action, existing, record);
  const edited = applyProfile(rules, record);
  if (edited.kind === 'edited') return passedRow(incoming, existing, { text, record, keys }, edited);

  const stopped = stoppedRow(incoming, existing, { text, keys }, edited);
  const { withheld } = stopped.unedited ?? existing.unedited ?? {};
  if (edited.kind === 'skipped') {
    if (existing.text === null) return stopped;
    const { because, ...row } = stopped;
    return { ...row, status: 'deleted', before: existing.text, keys: existing.keys };
  }
  // A check deletes nothing. The version that passed earlier stays held, and it too must follow the rules of today.
  const earlier = existing.text === null ? undefined : deliveredText(existing);
  const again = earlier !== undefined && applyProfile(rules, marcIn({ text: earlier }));
  if (again && again.kind === 'edited') {
    const { savesUnedited, unedited, uneditedBefore, ...row } = passedRow(
      asIncoming(action, earlier),
      existing,
      { text: earlier, keys },
      again,
    );
    const reason = `the held version was edited; a newer one is not loaded: ${edited.reason}`;
    const delivered = row.after === earlier ? undefined : earlier;
    if (row.status === 'updated') return savingUnedited({ ...row, reason }, existing, { delivered, withheld });
  }
  if (edited.fault !== existing.unedited?.withheld?.fault) return stopped;
  const { original, ...row } = stopped;
  return { ...row, status: 'skipped', because: 'rule', reason: `rejected before, and still so: ${edited.reason}` };
}

function keysOf(
  { base, profile }: Rules,
  action: Reapplication,
  { text, keys, unedited }: ExistingRecord,
  record: MarcRecord,
): MatchKeys {
  const match = action.match ?? keys.match;
  return {
    match,
    numbers: numbersToKeep({ match, numbers: numberKeysOf(record, profile?.id) }),
    oai: unedited?.withheld?.keys.oai ?? keys.oai,
    base: text === null ? base : keys.base,
  };
}

function asIncoming({ sequence, position, key }: Reapplication, text: string): IncomingRecord {
  const record = { ...key, text, ...describe(recordFromText(key, text)) };
  return { kind: 'record', sequence, position, record, notes: [] };
}
