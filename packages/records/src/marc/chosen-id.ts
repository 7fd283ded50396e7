/* A profile may know its records by other fields than 001: `doi`, `009`, `020$a` or `035$a(OCoLC)`. */
import { bareDoi, doiOf } from './description.ts';
import { identityOf, type Kind, kindOf, type MarcIdentity } from './identity.ts';
import { controlValue, dataFields, type MarcRecord, subfieldValues } from './marc-record.ts';
import { isbn13, isPlaceholder, systemNumberOf } from './numbers.ts';
import { isUnimarc } from './unimarc.ts';

const ID_FIELD = /^(?:doi|00[1-9]|(?!00)\d{3}\$[\da-z](?:\([^()]+\))?)$/;
/** Stands after the kind in the match key of such a record. */
const SIGN = '=';

export function idFieldNamed(name: string): string | undefined {
  const field = name
    .trim()
    .replace(/^doi$/i, 'doi')
    .replace(/ ?(\$.) ?/, '$1');
  return ID_FIELD.test(field) ? field : undefined;
}

/** By the first of the fields that the record has, or as usual where none are chosen. */
export function identityBy(record: MarcRecord, fields: readonly string[] | undefined): MarcIdentity | undefined {
  const usual = identityOf(record);
  if (!fields) return usual;
  const kind = kindOf(record);
  for (const field of fields) {
    const [name] = namesIn(record, field);
    if (name === undefined) continue;
    if (field === '001') return usual;
    const spareId = `(${kind})${name}`;
    const id = kind === 'bibliographic' ? name : spareId;
    return { match: keyOf(kind, field, name), agency: undefined, id, spareId, formerId: id };
  }
  return undefined;
}

/** The match keys that a value from a list of ids may stand for, in the order in which to try them. */
export function matchKeysOfListed(value: string, kind: Kind, fields: readonly string[] = ['001']): string[] {
  return fields.flatMap((field) => {
    const agency = agencyOf(field);
    const name = nameOf(agency && !value.startsWith('(') ? `(${agency})${value}` : value, field, field === '020$a');
    return name === undefined ? [] : keyOf(kind, field, name);
  });
}

export function isChosenKey(match: string | undefined): boolean {
  return match?.charAt(2) === SIGN;
}

export function keyOf(kind: Kind, field: string, name: string): string {
  return field === '001' ? `${kind.slice(0, 2)} ${name}` : `${kind.slice(0, 2)}${SIGN}${field.slice(0, 5)} ${name}`;
}

/** The record's values of such a field, each in one spelling. */
export function namesIn(record: MarcRecord, field: string): string[] {
  const [tag, code] = [field.slice(0, 3), field.charAt(4)];
  const values = code
    ? dataFields(record, tag).flatMap((one) => subfieldValues(one, code))
    : [field === 'doi' ? doiOf(record) : controlValue(record, tag)];
  const isIsbn = field === (isUnimarc(record) ? '010$a' : '020$a');
  return values.flatMap((value) => nameOf(value ?? '', field, isIsbn) ?? []);
}

/** The same however the value is spelt. */
function nameOf(value: string, field: string, isIsbn: boolean): string | undefined {
  const text = value.trim().normalize('NFC');
  if (field === '001') return text || undefined;
  if (isPlaceholder(text.toLowerCase().replaceAll('-', ''))) return undefined;
  if (field === 'doi' || isIsbn) {
    const number = isIsbn ? isbn13(text) : bareDoi(text)?.toLowerCase();
    return number && `${isIsbn ? 'isbn' : 'doi'}:${number}`;
  }
  const [{ scheme, value: number }, agency] = [systemNumberOf(text), agencyOf(field)];
  if (agency && (scheme !== systemNumberOf(`(${agency})`).scheme || isPlaceholder(number))) return undefined;
  if (scheme === 'ocolc') return `(OCoLC)${number}`;
  return agency ? `(${agency})${text.slice(text.indexOf(')') + 1).trim()}` : text;
}

function agencyOf(field: string): string {
  return field.slice(6, -1);
}
