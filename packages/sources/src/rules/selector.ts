import type { Field, MarcRecord } from '@accession/records';
import { z } from 'zod';

/** The part of a field that is meant. */
export type Part =
  | { readonly kind: 'field' }
  | { readonly kind: 'subfields'; readonly codes: string }
  | { readonly kind: 'positions'; readonly start: number; readonly end: number }
  | { readonly kind: 'ind1' }
  | { readonly kind: 'ind2' };

/** Like `9XX`, `856$u`, `008/35-37`, `LDR/07` or `856/ind2`. */
export interface Selector {
  readonly text: string;
  readonly tag: string;
  readonly part: Part;
}

/** Rules see the leader as a control field with this tag. */
export const LEADER = 'LDR';

const EXPECTED = 'expected a tag (650, 9XX), a subfield (856$u) or positions (008/35-37, LDR/07)';
const LEADER_LENGTH = 24;
const ANY = 'X'.charCodeAt(0);

export const SELECTOR = z.string(EXPECTED).transform((text, context): Selector => {
  const selector = selectorIn(text);
  if (selector) return selector;
  context.addIssue(EXPECTED);
  return z.NEVER;
});

export function selectorIn(text: string): Selector | undefined {
  const [, stated, rest = ''] = /^([\dA-Za-z]{3}) ?(.*)$/.exec(text.trim()) ?? [];
  const part = partIn(rest);
  if (!stated || !part) return undefined;
  const tag = stated === '000' ? LEADER : stated.toUpperCase();
  return canHave(tag, part) ? { text: text.trim(), tag, part } : undefined;
}

export function partIn(text: string): Part | undefined {
  if (text === '') return { kind: 'field' };
  if (/^(\$[\dA-Za-z]+)+$/.test(text)) return { kind: 'subfields', codes: text.replaceAll('$', '') };
  if (/^\/?ind[12]$/.test(text)) return { kind: text.endsWith('1') ? 'ind1' : 'ind2' };
  const [, first, last = first] = /^\/(\d{1,2})(?:-(\d{1,2}))?$/.exec(text) ?? [];
  return Number(first) <= Number(last) ? { kind: 'positions', start: Number(first), end: Number(last) + 1 } : undefined;
}

/** How many characters it has, if that is fixed. */
export function lengthOf(part: Part | undefined): number | undefined {
  if (part?.kind === 'positions') return part.end - part.start;
  return part?.kind === 'ind1' || part?.kind === 'ind2' ? 1 : undefined;
}

/**
 * Whether a field with this tag can have the part. A tag with letters, like Aleph's FMT, may be a control field or not.
 */
function canHave(tag: string, part: Part): boolean {
  if (part.kind === 'field') return true;
  if (part.kind !== 'positions') return !isControlTag(tag);
  return tag === LEADER ? part.end <= LEADER_LENGTH : isControlTag(tag) || !/^\d/.test(tag);
}

export function isControlTag(tag: string): boolean {
  return tag === LEADER || tag.startsWith('00');
}

export function hasTag({ tag }: Field, wanted: string): boolean {
  if (tag === wanted) return true;
  for (let at = 0; at < 3; at++) {
    const code = wanted.charCodeAt(at);
    if (code !== ANY && code !== tag.charCodeAt(at)) return false;
  }
  return tag !== LEADER;
}

/** The record as rules see it. */
export function fieldsOf({ leader, fields }: MarcRecord): Field[] {
  return [{ tag: LEADER, value: leader }, ...fields];
}

/** The values that the selector finds, in the record's order. */
export function valuesIn(record: MarcRecord, selector: Selector): string[] {
  return valuesAmong(fieldsOf(record), selector);
}

export function valuesAmong(fields: readonly Field[], { tag, part }: Selector): string[] {
  const values: string[] = [];
  for (const field of fields) if (hasTag(field, tag)) for (const value of valuesOf(field, part)) values.push(value);
  return values;
}

/** A whole data field has one value: its subfields, with spaces between. An empty subfield has none. */
export function valuesOf(field: Field, part: Part): string[] {
  if ('value' in field) {
    if (part.kind === 'positions')
      return field.value.length < part.end ? [] : [field.value.slice(part.start, part.end)];
    return part.kind === 'field' ? nonEmpty([field.value]) : [];
  }
  switch (part.kind) {
    case 'field':
      return nonEmpty([field.subfields.map(({ value }) => value).join(' ')]);
    case 'subfields':
      return nonEmpty(field.subfields.filter(({ code }) => hasCode(part, code)).map(({ value }) => value));
    case 'positions':
      return [];
    default:
      return [field[part.kind]];
  }
}

/** A whole field has all its subfields. */
export function hasCode(part: Part, code: string): boolean {
  return part.kind === 'field' || (part.kind === 'subfields' && code.length === 1 && part.codes.includes(code));
}

/** In indicators and positions, cataloguers write a blank in several ways. */
export function withBlanks(text: string): string {
  return text.replace(/[_#\\]/g, ' ');
}

function nonEmpty(values: readonly string[]): string[] {
  return values.map((value) => value.trim()).filter((value) => value !== '');
}
