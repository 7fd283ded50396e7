/* A record with no 001 gains and loses numbers, and their order changes. So it is found by any of them. */
import { keyOf, namesIn } from './chosen-id.ts';
import { kindOf } from './identity.ts';
import { controlValue, dataFields, type MarcRecord, subfieldValues } from './marc-record.ts';
import { isPlaceholder, standardNumbers, systemNumberOf } from './numbers.ts';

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

type Found = Pick<IdNumber, 'field' | 'isFormer'> & { readonly name: string };

const USUAL_FIELDS = ['035$a', 'doi', '020$a'];
const OCCURS_ONCE = /^(?:doi|00\d)$/;
const MOST_NUMBERS = 100;

/** `fields` are those of a profile's `id`. */
export function idNumbersOf(record: MarcRecord, fields?: readonly string[]): IdNumber[] {
  if (fields?.length === 1 && OCCURS_ONCE.test(fields[0] ?? '')) return [];
  const kind = kindOf(record);
  const found =
    fields?.flatMap((field) => namesIn(record, field).map((name) => ({ field, name, isFormer: false }))) ??
    usualNumbers(record);
  return found.slice(0, MOST_NUMBERS).map(({ field, name, isFormer }) => {
    const isSystemNumber = field.startsWith('035');
    const scheme = isSystemNumber ? systemNumberOf(name).scheme : '';
    return {
      key: fields ? keyOf(kind, field, name) : `${kind.slice(0, 2)}~${name}`,
      field,
      scheme,
      // OCLC merges its records, and vendors give one OCLC number to several of theirs.
      rank: 2 * (fields ?? USUAL_FIELDS).indexOf(field) + (scheme === 'ocolc' ? 1 : 0),
      isWeak: !isSystemNumber && !OCCURS_ONCE.test(field),
      isFormer,
    };
  });
}

/** Gives `undefined` for none. */
export function numberKeysOf(record: MarcRecord, fields?: readonly string[]): string[] | undefined {
  const keys = new Set(idNumbersOf(record, fields).map(({ key }) => key));
  return keys.size > 0 ? [...keys] : undefined;
}

function usualNumbers(record: MarcRecord): Found[] {
  const others = standardNumbers(record).flatMap(({ kind, value }): Found[] =>
    kind === 'DOI' || kind === 'ISBN'
      ? [{ field: kind === 'DOI' ? 'doi' : '020$a', name: `${kind.toLowerCase()}:${value}`, isFormer: false }]
      : [],
  );
  const former = controlValue(record, '001')?.trim() ? [] : systemNumbers(record, 'z');
  return [...systemNumbers(record, 'a'), ...others, ...former];
}

function systemNumbers(record: MarcRecord, code: 'a' | 'z'): Found[] {
  return dataFields(record, '035')
    .flatMap((field) => subfieldValues(field, code))
    .flatMap((text) => {
      const { scheme, value } = systemNumberOf(text);
      const name = scheme === 'ocolc' ? `(OCoLC)${value}` : text.normalize('NFC');
      return isPlaceholder(value) ? [] : { field: '035$a', name, isFormer: code === 'z' };
    });
}
