/** The shape that NatLibFi's services exchange, and so the shape of our messages. */
export interface MarcRecord {
  readonly leader: string;
  readonly fields: readonly Field[];
}

export type Field = ControlField | DataField;

export interface ControlField {
  readonly tag: string;
  readonly value: string;
}

export interface DataField {
  readonly tag: string;
  readonly ind1: string;
  readonly ind2: string;
  readonly subfields: readonly Subfield[];
}

export interface Subfield {
  /** One character, except that MarcXchange allows up to nine, which most other formats cannot hold. */
  readonly code: string;
  readonly value: string;
}

/** danMARC has no control fields, and keeps its id in 001 $a. */
export function controlValue(record: Pick<MarcRecord, 'fields'>, tag: string): string | undefined {
  for (const field of record.fields) if (field.tag === tag && 'value' in field) return field.value;
  const field = tag === '001' ? record.fields.find((one) => one.tag === tag) : undefined;
  return field && 'subfields' in field ? subfieldValues(field, 'a')[0] : undefined;
}

export function dataFields(record: MarcRecord, tag: string): DataField[] {
  return record.fields.filter((field): field is DataField => field.tag === tag && 'subfields' in field);
}

/** The trimmed values of the subfields with any of these codes, leaving out empty ones. */
export function subfieldValues(field: DataField, codes: string): string[] {
  const values: string[] = [];
  for (const { code, value } of field.subfields) {
    const trimmed = code.length === 1 && codes.includes(code) ? value.trim() : '';
    if (trimmed !== '') values.push(trimmed);
  }
  return values;
}
