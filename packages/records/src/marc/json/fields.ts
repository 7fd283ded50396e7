import type { Subfield } from '../marc-record.ts';
import { BadRecord, quoted, type RecordBuilder } from '../record-builder.ts';
import { fieldOfArray, fieldsOfMarcJson } from './other-forms.ts';

type JsonObject = Readonly<Record<string, unknown>>;

/** Takes MARC-in-JSON, where tags and codes are keys, and NatLibFi's shape, where they are values. Other forms become the latter. */
export function addJsonRecord(builder: RecordBuilder, value: unknown): void {
  const record = objectIn(value, 'the record');
  builder.leader(textIn(record.leader, '"leader"'));
  for (const item of listIn(record.fields ?? fieldsOfMarcJson(record), '"fields"')) {
    const field = objectIn(Array.isArray(item) ? fieldOfArray(item) : item, 'a field');
    const [tag, content] =
      'tag' in field
        ? [textIn(field.tag, 'a "tag"'), field.subfields ? field : field.value]
        : onlyMember(field, 'a field');
    if (typeof content === 'string') builder.controlField(tag, content);
    else addDataField(builder, tag, content);
  }
}

function addDataField(builder: RecordBuilder, tag: string, content: unknown): void {
  if (!isObject(content)) throw unexpected(content, `field ${tag}`, 'text, or indicators and "subfields"');
  if (content.value) throw new BadRecord(`field ${tag} has both "value" and "subfields": expected one of them`);
  const indicator = (name: string): string => {
    const key = name in content ? name : (Object.keys(content).find((one) => one.toLowerCase() === name) ?? name);
    if (key !== name) builder.repaired(`the key "${key}" was read as "${name}"`);
    const value = content[key] ?? '';
    return typeof value === 'number' ? String(value) : textIn(value, `"${name}" of field ${tag}`);
  };
  const subfields = listIn(content.subfields, `"subfields" of field ${tag}`).map((item) => subfieldIn(item, tag));
  builder.dataField(tag, indicator('ind1'), indicator('ind2'), subfields);
}

function subfieldIn(item: unknown, tag: string): Subfield {
  const what = `a subfield of field ${tag}`;
  const subfield = objectIn(item, what);
  // NatLibFi's services leave out the value of an empty subfield.
  const isEmpty = Object.keys(subfield).length === 1;
  const [code, value] =
    'code' in subfield ? [subfield.code, isEmpty ? '' : subfield.value] : onlyMember(subfield, what);
  return { code: textIn(code, `the code of ${what}`), value: textIn(value, `the value of ${what}`) };
}

function onlyMember(object: JsonObject, what: string): [string, unknown] {
  const [member, ...others] = Object.entries(object);
  if (member && others.length === 0) return member;
  throw new BadRecord(
    `${what} has the keys ${quoted(Object.keys(object).join(', '))}: expected one, or "tag" or "code"`,
  );
}

function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function objectIn(value: unknown, what: string): JsonObject {
  if (isObject(value)) return value;
  throw unexpected(value, what, 'an object');
}

function listIn(value: unknown, what: string): readonly unknown[] {
  if (Array.isArray(value)) return value;
  throw unexpected(value, what, 'an array');
}

function textIn(value: unknown, what: string): string {
  if (typeof value === 'string') return value;
  throw unexpected(value, what, 'text in quotes');
}

function unexpected(value: unknown, what: string, expected: string): BadRecord {
  return new BadRecord(`${what} is ${shown(value)}: expected ${expected}`);
}

function shown(value: unknown): string {
  if (value === undefined) return 'missing';
  if (Array.isArray(value)) return 'an array';
  if (isObject(value)) return 'an object';
  return typeof value === 'string' ? quoted(value) : String(value);
}
