import type { Catalogue } from '@accession/catalogue';
import { controlValue, type Field, identityOf, isUnimarc, kindOf, type MarcRecord } from '@accession/records';
import { outgoingId, type SourcedKey } from './outgoing-id.ts';

/** What stands in 003, and in brackets before the outgoing id in 035. */
export const AGENCY = 'accession';
const BOOK = '00000nam a2200000   4500';

/** The record under its outgoing id, since two sources may use one number. The vendor's number moves to 035. */
export async function outgoingRecord(
  catalogue: Pick<Catalogue, 'find'>,
  key: SourcedKey,
  record: MarcRecord,
  id = outgoingId(key),
): Promise<MarcRecord> {
  // In UNIMARC, 003 is the record's address on the web.
  const isMarc21 = !isUnimarc(record);
  const number = controlValue(record, '001')?.trim();
  const agency = isMarc21 ? controlValue(record, '003')?.trim() : undefined;
  const stated = record.fields.flatMap((field) => (field.tag === '035' && 'subfields' in field ? field.subfields : []));
  const numbers = [`(${AGENCY})${id}`, ...(number ? [agency ? `(${agency})${number}` : number] : [])]
    .filter((value) => !stated.some((one) => one.code === 'a' && one.value === value))
    .map((value): Field => ({ tag: '035', ind1: ' ', ind2: ' ', subfields: [{ code: 'a', value }] }));

  const own: Field[] = [{ tag: '001', value: id }, ...(isMarc21 ? [{ tag: '003', value: AGENCY }] : [])];
  const others: Field[] = [];
  for (const field of record.fields) {
    if (field.tag === '004' && 'value' in field && kindOf(record) === 'holdings') {
      others.push({ tag: '004', value: await outgoingIdOfTitle(catalogue, key.source, field.value, agency) });
    } else if (!own.some(({ tag }) => tag === field.tag)) others.push(field);
  }
  const later = others.findIndex(({ tag }) => tag > '035' && /^\d/.test(tag));
  return { ...record, fields: [...own, ...others.toSpliced(later < 0 ? others.length : later, 0, ...numbers)] };
}

/** The outgoing id of the bibliographic record that a holdings record names in its 004. */
async function outgoingIdOfTitle(
  catalogue: Pick<Catalogue, 'find'>,
  source: string,
  number: string,
  agency = '',
): Promise<string> {
  const fields = [
    { tag: '001', value: number },
    { tag: '003', value: agency },
  ];
  const { match, id } = identityOf({ leader: BOOK, fields });
  const [found = []] = await catalogue.find(source, [{ by: 'match', key: match }]);
  const held = found.find((one) => one.id === id) ?? found[0];
  return outgoingId({ source, format: 'marc', id: held?.id ?? id });
}
