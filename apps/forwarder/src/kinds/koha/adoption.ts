import { objectionTo } from '@accession/decisions';
import { AGENCY } from '@accession/outgoing';
import { type MarcRecord, namesIn } from '@accession/records';
import type { Write } from '../../kind.ts';
import type { KohaApi } from './api.ts';
import { ourIdsIn } from './fields.ts';
import type { KohaIndex, KohaRecord } from './koha-index.ts';
import { recordIn } from './xml.ts';

/**
 * Gives the library's record that ours is to take over, or why ours is rejected, or `undefined` if no record matches.
 * `taken` are the records that a dry run has already given to others of ours.
 */
export async function findRecordToAdopt(
  api: KohaApi,
  index: KohaIndex,
  field: string,
  { id, body, vendorNumber = '' }: Write,
  taken: ReadonlySet<number>,
): Promise<KohaRecord | { reason: string } | undefined> {
  const record = recordIn(body);
  const ours = field === '001' ? { ...record, fields: [{ tag: '001', value: vendorNumber }] } : record;
  const values = namesIn(ours, field).filter((value) => !value.startsWith(`(${AGENCY})`));
  const kohaIds = new Set<number>();
  for (const value of values) for (const kohaId of await index.withAdoptValue(value)) kohaIds.add(kohaId);

  const matches: KohaRecord[] = [];
  for (const kohaId of kohaIds) {
    const theirs = await api.get(kohaId);
    if (!theirs) continue;
    const owners = ourIdsIn(theirs);
    if (owners.includes(id)) return { kohaId, record: theirs };
    const isMatch = namesIn(theirs, field).some((value) => values.includes(value));
    if (isMatch && owners.length === 0 && !taken.has(kohaId)) matches.push({ kohaId, record: theirs });
  }
  const [match, second] = matches;
  if (!match) return undefined;
  if (second) {
    const named = matches.map(({ kohaId }) => kohaId).join(', ');
    return { reason: `its ${field} is ambiguous: it matches Koha's records ${named}; merge them, and use --retry` };
  }

  // The number by which they matched is no evidence that they are one work.
  const withoutMatch = ({ leader, fields }: MarcRecord): MarcRecord => ({
    leader,
    fields: fields.filter(
      (one) => one.tag === '001' || !namesIn({ leader, fields: [one] }, field).some((value) => values.includes(value)),
    ),
  });
  const asDelivered = { ...record, fields: [{ tag: '001', value: vendorNumber }, ...record.fields.slice(1)] };
  const rules = { operation: 'UPSERT', allow: ['stale'], now: new Date() } as const;
  const objection = objectionTo(rules, withoutMatch(match.record), withoutMatch(asDelivered));
  if (!objection) return match;
  return { reason: `its ${field} matches Koha's record ${match.kohaId}, which is another work: ${objection.reason}` };
}
