import { identityBy } from './chosen-id.ts';
import { titleOf } from './description.ts';
import { kindOf } from './identity.ts';
import { controlValue, type DataField, type MarcRecord, subfieldValues } from './marc-record.ts';
import { type StandardNumber, standardNumbers, systemNumberOf } from './numbers.ts';
import { isUnimarc } from './unimarc.ts';

/** What shows whether two records under one id describe the same thing. */
export interface Work {
  /** Only a bibliographic record has a title and an author. */
  readonly isBibliographic: boolean;
  readonly title: string | undefined;
  readonly author: string | undefined;
  /** Without the one that is its id, since two records under one id always share that. */
  readonly numbers: readonly StandardNumber[];
}

/** The subfields that name the main author, by tag. */
const MARC_21_AUTHORS: Readonly<Record<string, string>> = { 100: 'a', 110: 'ab', 111: 'a' };
const UNIMARC_AUTHORS: Readonly<Record<string, string>> = { 700: 'ab', 710: 'ab', 720: 'a' };

/** `idFields` are those that a profile has chosen to know the record by. */
export function workOf(record: MarcRecord, idFields?: readonly string[]): Work {
  const chosen = idFields && identityBy(record, idFields);
  const chosenNumber = chosen && systemNumberOf(chosen.spareId.replace(/^\(\w+\)(isbn:|doi:)?/, '')).value;
  const numbers = withoutId(record, standardNumbers(record)).filter(
    ({ value }) => value.replaceAll('-', '') !== chosenNumber,
  );
  if (kindOf(record) !== 'bibliographic')
    return { isBibliographic: false, title: undefined, author: undefined, numbers };
  const codes = isUnimarc(record) ? UNIMARC_AUTHORS : MARC_21_AUTHORS;
  const main = record.fields.find((field): field is DataField => 'subfields' in field && field.tag in codes);
  const author = main && subfieldValues(main, codes[main.tag] ?? '').join(' ');
  return { isBibliographic: true, title: titleOf(record), author: author || undefined, numbers };
}

function withoutId(record: MarcRecord, numbers: readonly StandardNumber[]): readonly StandardNumber[] {
  const number = controlValue(record, '001')?.trim();
  const current = (wanted: StandardNumber['kind']): StandardNumber | undefined =>
    numbers.find(({ kind, isFormer }) => kind === wanted && !isFormer);
  const id = number ? systemNumberOf(number) : (current('system number') ?? current('DOI') ?? current('ISBN'));
  return numbers.filter(({ kind, value }) => kind !== id?.kind || value !== id.value);
}
