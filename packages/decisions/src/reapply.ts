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
import { deliveredText, type Known, newestText, savingUnedited } from './known.ts';
import { marcIn } from './matching.ts';
import { editOf, passedRow, stoppedRow } from './profiled.ts';
import { skippedRow } from './rows.ts';

export type Reapplication = Extract<Incoming, { kind: 'reapplication' }>;

/** What today's profile makes of a record's newest delivered version. */
export function decideReapplication(rules: Rules, visit: Reapplication, known: Known | undefined): LedgerRow {
  if (!known) return skippedRow(visit, 'superseded', 'it has been deleted meanwhile');
  const text = newestText(known);
  const incoming = asIncoming(visit, text);
  if (known.format === 'rdf') return skippedRow(incoming, 'identical', IDENTICAL);

  const record = marcIn({ text });
  const keys = keysOf(rules, visit, known, record);
  const edited = editOf(rules, record);
  if (edited.kind === 'edited') return passedRow(incoming, known, { text, record, keys }, edited);

  const stopped = stoppedRow(incoming, known, { text, keys }, edited);
  const { withheld } = stopped.unedited ?? known.unedited ?? {};
  if (edited.kind === 'skipped') {
    if (known.text === null) return stopped;
    const { because, ...row } = stopped;
    return { ...row, status: 'deleted', before: known.text, keys: known.keys };
  }
  // A check deletes nothing. The version that passed earlier stays held, and it too must follow the rules of today.
  const earlier = known.text === null ? undefined : deliveredText(known);
  const again = earlier !== undefined && editOf(rules, marcIn({ text: earlier }));
  if (again && again.kind === 'edited') {
    const { savesUnedited, unedited, uneditedBefore, ...row } = passedRow(
      asIncoming(visit, earlier),
      known,
      { text: earlier, keys },
      again,
    );
    const reason = `the held version was edited; a newer one is not loaded: ${edited.reason}`;
    const delivered = row.after === earlier ? undefined : earlier;
    if (row.status === 'updated') return savingUnedited({ ...row, reason }, known, { delivered, withheld });
  }
  if (edited.fault !== known.unedited?.withheld?.fault) return stopped;
  const { original, ...row } = stopped;
  return { ...row, status: 'skipped', because: 'rule', reason: `rejected before, and still so: ${edited.reason}` };
}

function keysOf(
  { base, profile }: Rules,
  visit: Reapplication,
  { text, keys, unedited }: Known,
  record: MarcRecord,
): MatchKeys {
  const match = visit.match ?? keys.match;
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
