import { type Field, type MarcRecord, toMarcXml } from '@accession/records';
import { element, schemaAttributes } from '../xml.ts';
import { MARCXML } from './formats.ts';

const ATTRIBUTES = { xmlns: MARCXML.namespace, ...schemaAttributes(MARCXML.namespace, MARCXML.schema) };

/** A harvester that validates refuses a whole page for one record, so each is made to fit the schema. */
export function marcXmlOf({ leader, fields }: MarcRecord): string {
  const fitted = fields.flatMap(fittedField);
  const ordered = [...fitted.filter((field) => 'value' in field), ...fitted.filter((field) => 'subfields' in field)];
  const xml = toMarcXml({ leader: fittedLeader(leader), fields: ordered });
  return element('record', xml.slice('<record>'.length, xml.lastIndexOf('</record>')), ATTRIBUTES);
}

function fittedLeader(leader: string): string {
  const plain = leader.replace(/[^\dA-Za-z]/g, ' ').padEnd(24);
  const digits = (start: number): string => plain.slice(start, start + 5).replace(/\D/g, '0');
  const type = plain.charAt(6).trim() || 'a';
  return `${digits(0)}${plain.charAt(5)}${type}${plain.slice(7, 10)}22${digits(12)}${plain.slice(17, 20)}4500`;
}

function fittedField(field: Field): Field[] {
  const tag = field.tag.toUpperCase();
  if (!/^(?!000)[\dA-Z]{3}$/.test(tag)) return [];
  if (tag.startsWith('00')) {
    return [{ tag, value: 'value' in field ? field.value : field.subfields.map(({ value }) => value).join(' ') }];
  }
  if ('value' in field) return [{ tag, ind1: ' ', ind2: ' ', subfields: [{ code: 'a', value: field.value }] }];
  const subfields = field.subfields.map((one) => (/^(?![@|])[!-~]$/.test(one.code) ? one : { ...one, code: '?' }));
  return subfields.length > 0 ? [{ tag, ind1: indicator(field.ind1), ind2: indicator(field.ind2), subfields }] : [];
}

function indicator(character: string): string {
  return /^[\dA-Za-z]$/.test(character) ? character.toLowerCase() : ' ';
}
