/* What goes into Koha's copy of a record, and what stays in it. */
import { hash } from 'node:crypto';
import { AGENCY } from '@accession/outgoing';
import type { DataField, Field, MarcRecord } from '@accession/records';
import { hasTag } from '@accession/sources/rules';
import type { Outgoing } from '../../kind.ts';

const OUR_PREFIX = `(${AGENCY})`;
const KOHA_IDS = '999';
const KOHA_SETTINGS = '942';
/** Koha keeps items apart from the record, and drops these from what it is sent. */
const ITEMS = '952';

/** What 942 `$n` was before we set it. */
export interface Suppression {
  readonly value?: string | undefined;
}

export interface MergeRules {
  readonly protect: readonly string[];
  /** The fingerprints of the fields that we sent last time. */
  readonly sent: readonly string[];
  readonly isAdopted: boolean;
}

/** The outgoing ids that a record carries in 035. */
export function ourIdsIn({ fields }: MarcRecord): string[] {
  const numbers = fields.flatMap((field) => (field.tag === '035' ? valuesOf(field, 'a') : []));
  return numbers.filter((number) => number.startsWith(OUR_PREFIX)).map((number) => number.slice(OUR_PREFIX.length));
}

/** The id that Koha has written into the record, or NaN. */
export function kohaIdIn({ fields }: MarcRecord): number {
  const ids = fields.flatMap((field) => (field.tag === KOHA_IDS ? valuesOf(field, 'c') : []));
  return ids.length === 1 && /^\d+$/.test(ids[0] ?? '') ? Number(ids[0]) : Number.NaN;
}

/**
 * The record as Koha is to get it. It loses another Koha's 999, and any other record's outgoing id, by which we would
 * later mistake it for that record.
 */
export function asSent({ id, record }: Outgoing): MarcRecord {
  const isForeign = (field: Field): boolean => ourIdsIn({ leader: '', fields: [field] }).some((other) => other !== id);
  return { ...record, fields: record.fields.filter((field) => field.tag !== KOHA_IDS && !isForeign(field)) };
}

/**
 * A hash that is the same for a field as we sent it and as Koha gives it back. Koha may add links to authorities in
 * `$9`.
 */
export function fingerprintOf(field: Field): string {
  const parts =
    'value' in field
      ? [field.value]
      : [
          field.ind1,
          field.ind2,
          ...field.subfields.flatMap(({ code, value }) => (code === '9' || !value.trim() ? [] : code + value.trim())),
        ];
  return hash('sha256', [field.tag, ...parts].join('\x1f').normalize('NFC'), 'base64url').slice(0, 11);
}

/** Our record with the library's own fields from Koha's copy, and the fingerprints of the fields in it that are ours. */
export function merged(ours: MarcRecord, copy: MarcRecord, rules: MergeRules): { record: MarcRecord; sent: string[] } {
  const sentBefore = new Set(rules.sent);
  const alwaysStays = ({ tag }: Field): boolean =>
    tag === KOHA_SETTINGS || tag === KOHA_IDS || (rules.isAdopted && (tag === '001' || tag === '003'));
  const isProtected = (field: Field): boolean =>
    rules.protect.some((tag) => hasTag(field, tag)) && !sentBefore.has(fingerprintOf(field));
  const kept = copy.fields.filter((field) => alwaysStays(field) || isProtected(field));

  const keptPrints = new Set(kept.map(fingerprintOf));
  const isTaken = (field: Field): boolean =>
    keptPrints.has(fingerprintOf(field)) ||
    (rules.isAdopted && (field.tag === '001' || field.tag === '003')) ||
    (isUnrepeatable(field) && kept.some(({ tag }) => tag === field.tag));
  const own = ours.fields.filter((field) => !isTaken(field));
  const stillOurs = kept.map(fingerprintOf).filter((print) => sentBefore.has(print));
  return { record: { ...ours, fields: inTagOrder(own, kept) }, sent: [...own.map(fingerprintOf), ...stillOurs] };
}

/** An adopted record as it was before, with the protected fields that the library has given it since. */
export function restored(before: MarcRecord, copy: MarcRecord, rules: MergeRules): MarcRecord {
  const sent = new Set(rules.sent);
  const theirs = { ...copy, fields: copy.fields.filter((field) => !sent.has(fingerprintOf(field))) };
  const fields = before.fields.filter(({ tag }) => tag !== KOHA_IDS);
  return merged({ ...before, fields }, theirs, rules).record;
}

/** Whether Koha's copy has just the record's fields, as far as Koha leaves fields alone. */
export function isStoredAs(copy: MarcRecord, record: MarcRecord): boolean {
  const printsOf = ({ fields }: MarcRecord): string =>
    fields
      .filter(({ tag }) => ![KOHA_IDS, ITEMS, '005'].includes(tag))
      .map(fingerprintOf)
      .sort()
      .join();
  return printsOf(copy) === printsOf(record);
}

/** `undefined` if the record is suppressed already. */
export function suppressed(copy: MarcRecord): { record: MarcRecord; suppression: Suppression } | undefined {
  const field = settingsIn(copy);
  const [value] = field ? valuesOf(field, 'n') : [];
  if (value === '1') return undefined;
  return { record: withSuppressFlag(copy, '1'), suppression: { value } };
}

export function unsuppressed(copy: MarcRecord, suppression: Suppression | undefined): MarcRecord {
  const field = settingsIn(copy);
  if (!suppression || !field || valuesOf(field, 'n')[0] !== '1') return copy;
  return withSuppressFlag(copy, suppression.value);
}

function withSuppressFlag(record: MarcRecord, value: string | undefined): MarcRecord {
  const old = settingsIn(record);
  const others = old?.subfields.filter(({ code }) => code !== 'n') ?? [];
  const subfields = value === undefined ? others : [...others, { code: 'n', value }];
  const field = { tag: KOHA_SETTINGS, ind1: ' ', ind2: ' ', ...old, subfields };
  if (!old) return { ...record, fields: inTagOrder(record.fields, [field]) };
  const stays = subfields.length > 0;
  return { ...record, fields: record.fields.flatMap((one) => (one !== old ? [one] : stays ? [field] : [])) };
}

function settingsIn({ fields }: MarcRecord): DataField | undefined {
  return fields.find((field): field is DataField => field.tag === KOHA_SETTINGS && 'subfields' in field);
}

function isUnrepeatable({ tag }: Field): boolean {
  return ['001', '003', '005', '008', '245', KOHA_SETTINGS].includes(tag);
}

/** Puts the `added` fields in by their tags. The other fields keep their order. */
function inTagOrder(fields: readonly Field[], added: readonly Field[]): Field[] {
  const all = [...fields];
  for (const field of added) all.splice(all.findLastIndex(({ tag }) => tag <= field.tag) + 1, 0, field);
  return all;
}

function valuesOf(field: Field, wanted: string): string[] {
  return 'subfields' in field
    ? field.subfields.filter(({ code }) => code === wanted).map(({ value }) => value.trim())
    : [];
}
