import { identityBy, namesIn } from './chosen-id.ts';
import { titleOf } from './description.ts';
import { kindOf, number001In } from './identity.ts';
import { controlValue, type DataField, dataFields, type MarcRecord, subfieldValues } from './marc-record.ts';
import { type StandardNumber, standardNumbers, systemNumberOf } from './numbers.ts';
import { isUnimarc } from './unimarc.ts';

/** What shows whether two records under one id describe the same thing. */
export interface Work {
  /** Only a bibliographic record has a title and an author. */
  readonly isBibliographic: boolean;
  readonly title: string | undefined;
  readonly author: string | undefined;
  /** Whether it is electronic, where its 008 says. */
  readonly isElectronic: boolean | undefined;
  /** The volume or part that its title names. */
  readonly part?: string;
  /** The first number in its edition statement. */
  readonly edition?: number;
  /** Whether it is a chapter or an article, which often has the ISBN of its book. */
  readonly isComponent?: boolean;
  /** Without any that repeats its 001. */
  readonly numbers: readonly StandardNumber[];
  /** Those of its numbers that serve as its id, the best first. It has none if it is known by its 001. */
  readonly numbersAsId: readonly StandardNumber[];
  /** What a holdings record is of, and where that stands. Its 035 often names only the title. */
  readonly holding?: { readonly '004': string | undefined; readonly '852': string | undefined };
}

/** The subfields that name the main author, by tag. */
const MARC_21_AUTHORS: Readonly<Record<string, string>> = { 100: 'a', 110: 'ab', 111: 'a' };
const UNIMARC_AUTHORS: Readonly<Record<string, string>> = { 700: 'ab', 710: 'ab', 720: 'a' };
/** Location, call number, barcode and copy number. */
const PLACE_CODES = 'abchijpt';

/** `idFields` are those that a profile has chosen to know the record by. */
export function workOf(record: MarcRecord, idFields?: readonly string[]): Work {
  const numbers = without001(record, standardNumbers(record));
  const common = { numbers, numbersAsId: numbersAsIdAmong(numbers, record, idFields) };
  const kind = kindOf(record);
  if (kind !== 'bibliographic') {
    const holding = kind === 'holdings' && !idFields ? holdingOf(record) : undefined;
    return { ...common, isBibliographic: false, title: undefined, author: undefined, isElectronic: undefined, holding };
  }
  const codes = isUnimarc(record) ? UNIMARC_AUTHORS : MARC_21_AUTHORS;
  const main = record.fields.find((field): field is DataField => 'subfields' in field && field.tag in codes);
  const author = (main && subfieldValues(main, codes[main.tag] ?? '').join(' ')) || undefined;
  const described = { title: titleOf(record), author, isElectronic: isElectronic(record), ...extentOf(record) };
  return { ...common, isBibliographic: true, ...described };
}

function extentOf(record: MarcRecord): Pick<Work, 'part' | 'edition' | 'isComponent'> {
  const text = (tag: string, codes: string): string =>
    dataFields(record, tag)
      .flatMap((field) => subfieldValues(field, codes))
      .join(' ');
  const [part, edition] = isUnimarc(record)
    ? [text('200', 'hi'), text('205', 'a')]
    : [text('245', 'np'), text('250', 'a')];
  return {
    part: part || undefined,
    edition: Number(/\d+/.exec(edition)?.[0]) || undefined,
    isComponent: /[ab]/.test(record.leader.charAt(7)),
  };
}

function without001(record: MarcRecord, numbers: readonly StandardNumber[]): readonly StandardNumber[] {
  const id = systemNumberOf(controlValue(record, '001') ?? '');
  return numbers.filter(({ kind, value }) => kind !== id.kind || value !== id.value);
}

function numbersAsIdAmong(
  numbers: readonly StandardNumber[],
  record: MarcRecord,
  idFields: readonly string[] | undefined,
): StandardNumber[] {
  if (!idFields) {
    const kinds = controlValue(record, '001')?.trim() ? [] : ['system number', 'DOI', 'ISBN'];
    return kinds.flatMap((wanted) => numbers.filter(({ kind }) => kind === wanted));
  }
  if (number001In(identityBy(record, idFields)?.match) !== undefined) return [];
  return idFields
    .flatMap((field) => namesIn(record, field))
    .map((name) => systemNumberOf(name.replace(/^(isbn|doi):/, '')).value)
    .flatMap((wanted) => numbers.filter(({ value }) => value.replaceAll('-', '') === wanted));
}

function holdingOf(record: MarcRecord): Work['holding'] {
  const places = dataFields(record, '852').flatMap((field) => subfieldValues(field, PLACE_CODES));
  return { '004': controlValue(record, '004')?.trim() || undefined, '852': places.join(' ') || undefined };
}

/** Maps and visual materials have the form of item in another position. */
function isElectronic(record: MarcRecord): boolean | undefined {
  const form = controlValue(record, '008')?.charAt('efgkor'.includes(record.leader.charAt(6)) ? 29 : 23);
  return form && form !== '|' ? 'oqs'.includes(form) : undefined;
}
