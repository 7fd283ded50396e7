/* A record with no 001 gains and loses numbers, and their order changes. So it is found by any of them. */
import { keyOf, namesIn } from './chosen-id.ts';
import { doiOf } from './description.ts';
import { kindOf } from './identity.ts';
import { controlValue, dataFields, type MarcRecord, subfieldValues } from './marc-record.ts';
import { isbnsOf, isPlaceholder, systemNumberOf } from './numbers.ts';

/** A number that can stand for a record's id: a 035, a DOI or an ISBN, or a value of a field that a profile has chosen. */
export interface IdNumber {
  /** The same for the same number in the same kind of record, however it is spelt. */
  readonly key: string;
  readonly field: string;
  /** Who gives it out, in a 035. */
  readonly scheme: string;
  /** Where two records have several kinds of number, the lowest rank decides. */
  readonly rank: number;
  /** Different records often share one, as they do an ISBN. */
  readonly isWeak: boolean;
  /** The record had it once. */
  readonly isFormer: boolean;
}

type Found = Pick<IdNumber, 'key' | 'field' | 'isFormer'> & { readonly name: string };

const USUAL_FIELDS = ['035$a', 'doi', '020$a'];
const OCCURS_ONCE = /^(?:doi|00\d)$/;
const MOST_NUMBERS = 100;

/** `fields` are those of a profile's `id`. */
export function idNumbersOf(record: MarcRecord, fields?: readonly string[]): IdNumber[] {
  return numbersIn(record, fields).map(({ key, field, name, isFormer }) => {
    const isSystemNumber = field.startsWith('035');
    const scheme = isSystemNumber ? systemNumberOf(name).scheme : '';
    // OCLC merges its records, and vendors give one OCLC number to several of theirs.
    const rank = 2 * (fields ?? USUAL_FIELDS).indexOf(field) + (scheme === 'ocolc' ? 1 : 0);
    return { key, field, scheme, rank, isWeak: !isSystemNumber && !OCCURS_ONCE.test(field), isFormer };
  });
}

/** Gives `undefined` for none. */
export function numberKeysOf(record: MarcRecord, fields?: readonly string[]): string[] | undefined {
  const keys = new Set(numbersIn(record, fields).map(({ key }) => key));
  return keys.size > 0 ? [...keys] : undefined;
}

function numbersIn(record: MarcRecord, fields: readonly string[] | undefined): Found[] {
  if (fields?.length === 1 && OCCURS_ONCE.test(fields[0] ?? '')) return [];
  const kind = kindOf(record);
  const found: Found[] = [];
  const add = (field: string, name: string, isFormer = false): void => {
    const key = fields ? keyOf(kind, field, name) : `${kind.slice(0, 2)}~${name}`;
    if (found.length < MOST_NUMBERS) found.push({ key, field, name, isFormer });
  };
  if (fields) {
    for (const field of fields) for (const name of namesIn(record, field)) add(field, name);
    return found;
  }
  for (const name of systemNumbers(record, 'a')) add('035$a', name);
  const doi = doiOf(record);
  if (doi) add('doi', `doi:${doi.toLowerCase()}`);
  for (const isbn of isbnsOf(record)) add('020$a', `isbn:${isbn}`);
  if (!controlValue(record, '001')?.trim()) for (const name of systemNumbers(record, 'z')) add('035$a', name, true);
  return found;
}

function systemNumbers(record: MarcRecord, code: 'a' | 'z'): string[] {
  const names: string[] = [];
  for (const field of dataFields(record, '035')) {
    for (const text of subfieldValues(field, code)) {
      const { scheme, value } = systemNumberOf(text);
      if (!isPlaceholder(value)) names.push(scheme === 'ocolc' ? `(OCoLC)${value}` : text.normalize('NFC'));
    }
  }
  return names;
}
