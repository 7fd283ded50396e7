import { type DataField, dataFields, type MarcRecord } from './marc-record.ts';

/** UNIMARC's 100 $a begins with the date of entry, or with blanks in its place. In MARC 21 it is a name. */
const CODED_DATA = /^[\d |#^-]{8}[ -~]{9,}$/;
const UNICODE = '50      ';

/** UNIMARC shares ISO 2709 with MARC 21, and no label tells them apart, so its fields must. */
export function isUnimarc({ leader, fields }: MarcRecord): boolean {
  let [has008, has245] = [false, false];
  for (const { tag } of fields) {
    has008 ||= tag === '008';
    has245 ||= tag === '245';
    if (has008 && has245) return false;
  }
  const has = (tag: RegExp, code = 'a', value = /./): boolean =>
    fields.some(
      (field) =>
        tag.test(field.tag) &&
        'subfields' in field &&
        field.subfields.some((one) => one.code === code && value.test(one.value)),
    );
  // UNIMARC has a 245 too, as the heading of an authority record.
  if (has(/100/, 'a', CODED_DATA)) return true;
  if (has245) return false;
  if (fields.some(({ tag }) => tag === '200')) return true;
  if (has008) return false;
  if (has(/101/, 'a', /^[a-z]{3}$/) || has(/152|801/, 'b')) return true;
  // What is left may be a bare deletion. MARC 21's leader ends in "4500", and its headings are in 1XX.
  return /45[0 ] $/.test(leader) && !has(/1(?:00|1[01]|30|5[015])/) && !fields.some(({ tag }) => tag === '004');
}

/** In MARC 21, the same letters in leader/06 stand for holdings. */
export function isUnimarcAuthority(record: MarcRecord): boolean {
  return 'xyz'.includes(record.leader.charAt(6)) && isUnimarc(record);
}

/** 100 $a, whose every position has a meaning. */
export function codedDataOf(record: MarcRecord): string {
  return codedField(record)?.subfields.find(({ code }) => code === 'a')?.value ?? '';
}

/** The codes of the two main character sets: "01" is ASCII, "03" ISO 5426 and "50" Unicode. */
export function characterSetsOf(record: MarcRecord): string[] {
  const at = characterSetsAt(record);
  return (
    codedDataOf(record)
      .slice(at, at + 4)
      .match(/../g) ?? []
  );
}

/** ASCII is part of every set that UNIMARC names, so a record with nothing else has a true label already. */
export function withUnicodeIn100(record: MarcRecord): MarcRecord {
  const [field, coded, at] = [codedField(record), codedDataOf(record), characterSetsAt(record)];
  if (!field || coded.length < at + 4 || coded.startsWith('50', at) || isAscii(record)) return record;
  const value = (coded.slice(0, at) + UNICODE + coded.slice(at + UNICODE.length)).slice(0, coded.length);
  const subfields = field.subfields.map((one) => (one.value === coded ? { code: one.code, value } : one));
  return { leader: record.leader, fields: record.fields.map((one) => (one === field ? { ...field, subfields } : one)) };
}

function codedField(record: MarcRecord): DataField | undefined {
  return dataFields(record, '100').find(({ subfields }) =>
    subfields.some(({ code, value }) => code === 'a' && CODED_DATA.test(value)),
  );
}

function characterSetsAt({ leader }: MarcRecord): number {
  return 'xyz'.includes(leader.charAt(6)) ? 13 : 26;
}

function isAscii({ fields }: MarcRecord): boolean {
  return fields.every((field) =>
    ('value' in field ? [field] : field.subfields).every(({ value }) => !/[^\0-\x7f]/.test(value)),
  );
}
