/* What rules do to a record's fields. Each function gives back the very list or field that it got if it changes nothing. */
import type { DataField, Field, Subfield } from '@accession/records';
import { LimitExceeded } from './pattern.ts';
import { hasCode, isControlTag, LEADER, type Part, withBlanks } from './selector.ts';

export type Fields = readonly Field[];

const MOST_NEW_FIELDS = 1000;
/** The lengths of the coded control fields. That of 007 depends on the material. */
const CODED_LENGTHS: Readonly<Record<string, number>> = { '006': 18, '007': 0, '008': 40 };

/** `change` gives `undefined` for an item that is to go. */
export function changeEach<T>(items: readonly T[], change: (item: T) => T | undefined): readonly T[] {
  let changed: T[] | undefined;
  for (let index = 0; index < items.length; index++) {
    const item = items[index] as T;
    const next = change(item);
    if (next !== item) changed ??= items.slice(0, index);
    if (next) changed?.push(next);
  }
  return changed ?? items;
}

/** A subfield that `change` empties goes, and so does a field that is left with none. */
export function changeValues(field: Field, part: Part, change: (value: string) => string): Field | undefined {
  if ('value' in field) {
    const value = part.kind === 'field' ? change(field.value) : field.value;
    if (value === field.value) return field;
    return value === '' ? undefined : { ...field, value };
  }
  const subfields = changeEach(field.subfields, (subfield) => {
    const value = hasCode(part, subfield.code) ? change(subfield.value) : subfield.value;
    if (value === subfield.value) return subfield;
    return value === '' ? undefined : { code: subfield.code, value };
  });
  return subfields === field.subfields ? field : withSubfieldsOrNone(field, subfields);
}

function withSubfieldsOrNone({ tag, ind1, ind2 }: DataField, subfields: readonly Subfield[]): DataField | undefined {
  return subfields.length === 0 ? undefined : { tag, ind1, ind2, subfields };
}

export function withoutPart(field: Field, part: Part): Field | undefined {
  if (part.kind === 'field') return undefined;
  if ('value' in field || !field.subfields.some(({ code }) => hasCode(part, code))) return field;
  return withSubfieldsOrNone(
    field,
    field.subfields.filter(({ code }) => !hasCode(part, code)),
  );
}

/** A subfield that the field lacks is added at its end. */
export function withValue(field: Field, part: Part, value: string): Field {
  if ('value' in field) {
    const text =
      part.kind === 'positions'
        ? field.value.slice(0, part.start).padEnd(part.start) + value + field.value.slice(part.end)
        : value;
    return text === field.value || !['field', 'positions'].includes(part.kind) ? field : { ...field, value: text };
  }
  if (part.kind === 'ind1' || part.kind === 'ind2')
    return field[part.kind] === value ? field : { ...field, [part.kind]: value };
  if (part.kind !== 'subfields') return field;
  if (field.subfields.some(({ code }) => code === part.codes)) return changeValues(field, part, () => value) ?? field;
  return withSubfieldsOrNone(field, [...field.subfields, { code: part.codes, value }]) ?? field;
}

/** Adds the subfields that the field does not have already. */
export function withSubfields(field: Field, added: readonly Subfield[]): Field {
  if ('value' in field) return field;
  const keyOf = ({ code, value }: Subfield): string => `${code}\x1f${value}`;
  const present = new Set(field.subfields.map(keyOf));
  const fresh = added.filter((subfield) => !present.has(keyOf(subfield)));
  return fresh.length === 0 ? field : { ...field, subfields: [...field.subfields, ...fresh] };
}

/** Puts each field in tag order, unless the record has it already. */
export function withFields(fields: Fields, added: Fields): Fields {
  if (added.length > MOST_NEW_FIELDS) throw new LimitExceeded('it would add more than 1,000 fields');
  let result = fields;
  for (const field of added) {
    if (!result.some((other) => isSameField(other, field)))
      result = result.toSpliced(placeFor(result, field), 0, field);
  }
  return result;
}

/** Real records have some fields out of order, so it takes the first place with the fewest fields on the wrong side. */
function placeFor(fields: Fields, { tag }: Field): number {
  let [best, lead, bestLead] = [1, 0, 0];
  for (let index = 1; index < fields.length; index++) {
    lead += (fields[index] as Field).tag <= tag ? 1 : -1;
    if (lead > bestLead) [best, bestLead] = [index + 1, lead];
  }
  return best;
}

function isSameField(a: Field, b: Field): boolean {
  return a.tag === b.tag && describeField(a).normalize('NFC') === describeField(b).normalize('NFC');
}

/** As a profile writes it, like `949 __ $l online $t e-book`. */
export function describeField(field: Field): string {
  if ('value' in field) return `${field.tag} ${field.value}`;
  const subfields = field.subfields.map(({ code, value }) => `$${code} ${value}`);
  return [field.tag, (field.ind1 + field.ind2).replaceAll(' ', '_'), ...subfields].join(' ');
}

/**
 * Reads a field as a profile writes it. A `$` begins a subfield only between spaces, so that `US $5.00` is text. It
 * also reads MarcEdit's form, where every `$` does.
 */
export function fieldIn(text: string): Field | undefined {
  const [, tag, rest = ''] = /^=?([\dA-Z]{3}) +(\S.*)$/.exec(text.trimStart()) ?? [];
  if (!tag || tag === LEADER || tag === '000' || /^\d.*X/.test(tag)) return undefined;
  if (tag in CODED_LENGTHS) return { tag, value: controlText(tag, rest) };
  if (isControlTag(tag)) return { tag, value: rest.trim().replaceAll('\\', ' ') };
  const [, indicators, body = ''] = /^([\da-z_#\\]{2}) *(\$[\da-z].+)$/.exec(rest) ?? [];
  if (!indicators) return undefined;
  const pieces = body[2] === ' ' ? body.split(/ +(?=\$[\da-z](?: |$))/) : body.split(/(?=\$)/);
  // In `$l online$t e-book` a subfield is surely meant, and in `Micro$oft` none.
  if (pieces.some((piece) => /.\$[a-z]/.test(piece))) return undefined;
  const subfields = pieces.map((piece) => ({
    code: piece.charAt(1),
    value: piece.slice(2).trim().replaceAll('{dollar}', '$'),
  }));
  if (subfields.some(({ code, value }) => !/^[\da-z]$/.test(code) || value === '')) return undefined;
  const [ind1 = ' ', ind2 = ' '] = withBlanks(indicators);
  return { tag, ind1, ind2, subfields };
}

/** What a profile states for a whole control field. In a coded one, `_` is a blank, and those at the end may be left out. */
export function controlText(tag: string, text: string): string {
  const length = CODED_LENGTHS[tag];
  return length === undefined ? text : withBlanks(text).padEnd(length);
}

export function sizeOf(fields: Fields): number {
  let size = 0;
  for (const field of fields) {
    if ('value' in field) size += field.value.length;
    else for (const { value } of field.subfields) size += value.length + 2;
  }
  return size;
}
