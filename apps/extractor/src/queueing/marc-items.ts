import type { Position, StoredProfile } from '@accession/jobs';
import { identityBy, inOaiRecord, notesOn, numberKeysOf, originalOf, type Parsed, pack } from '@accession/records';
import type { UnnumberedItem } from './item-list.ts';

const RECORD_TERMINATOR = 0x1d;

export function recordItem(
  parsed: Omit<Extract<Parsed, { kind: 'marc' }>, 'kind' | 'place'>,
  position: Position,
  profile: StoredProfile | undefined,
): UnnumberedItem {
  const { record: data, syntax, oaiId, notes, original: rows, possibleIds } = parsed;
  const identity = identityBy(data, profile?.id);
  if (!identity) {
    const reason = `it has no ${profile?.id?.join(' or ')}, which is its id in ${profile?.name}`;
    const original = rows ?? inOaiRecord(originalOf({ format: 'marc', id: '', data }, syntax), oaiId);
    return { kind: 'rejected', position, reason, original };
  }
  const { id, match } = identity;
  const record = Object.assign(pack({ format: 'marc', id, data }), {
    match,
    syntax,
    oaiId,
    rows: rows && Buffer.from(rows.bytes).toString(),
    numbers: numberKeysOf(data, profile?.id),
    possibleIds: profile?.id ? undefined : possibleIds,
    ...(position.toDelete && { deletes: true as const }),
  });
  return { kind: 'record', position, record, notes: [...notes, ...notesOn({ match })] };
}

export function rejectedItem(
  { reason, id, original }: Extract<Parsed, { kind: 'unreadable' }>,
  position: Position,
  profile: StoredProfile | undefined,
): UnnumberedItem {
  // Its 001 does not say which record it is, where the profile knows records by another field.
  const key = id === undefined || profile?.id ? undefined : ({ format: 'marc', id } as const);
  const isCutOff = original?.syntax === 'iso2709' && original.bytes.at(-1) !== RECORD_TERMINATOR;
  return { kind: 'rejected', position: { ...position, ...(isCutOff && { hidesMore: true }) }, reason, key, original };
}
