import { createHash } from 'node:crypto';
import type { Note } from '../note.ts';
import { controlValue, dataFields, type MarcRecord, subfieldValues } from './marc-record.ts';
import { marcText } from './marc-text.ts';
import { isPlaceholder, standardNumbers, systemNumberOf } from './numbers.ts';
import { isUnimarcAuthority } from './unimarc.ts';

export const KINDS = ['bibliographic', 'holdings', 'authority', 'classification', 'community'] as const;
export type Kind = (typeof KINDS)[number];

/** How a MARC record finds the held one, and what it is called if there is none. */
export interface MarcIdentity {
  /** Its kind, and its 001 or what serves in place of that. */
  readonly match: string;
  /** Its 003, if it has that and a 001. */
  readonly agency: string | undefined;
  readonly id: string;
  /** For when another record has that id. It names the kind. */
  readonly spareId: string;
  /** The id that format 1 would have given it. */
  readonly formerId: string;
}

const NO_001: Note = {
  kind: 'no-001',
  text: 'it has no 001, 035, DOI or ISBN, so its id is a hash of its content, and a correction will be a new record',
};

export function kindOf(record: MarcRecord): Kind {
  const type = record.leader.charAt(6);
  if (type === 'z' || isUnimarcAuthority(record)) return 'authority';
  if ('uvxy'.includes(type)) return 'holdings';
  return type === 'w' ? 'classification' : type === 'q' ? 'community' : 'bibliographic';
}

export function identityOf(record: MarcRecord): MarcIdentity {
  const kind = kindOf(record);
  const number = trimmed(record, '001');
  const agency = number && trimmed(record, '003');
  const formerId = statedId(record) ?? hashOf(record);
  const substitute = number === undefined ? substituteFor001(record) : undefined;
  const name = number ?? substitute?.name ?? formerId;
  const spareId = `(${kind}${agency ? ` ${agency}` : ''})${name}`;
  const id = kind !== 'bibliographic' ? spareId : number ? formerId : name;
  // The sign after the kind keeps a 001 apart from a 035 that reads the same.
  return { match: `${kind.slice(0, 2)}${number ? ' ' : '~'}${substitute?.key ?? name}`, agency, id, spareId, formerId };
}

export function notesOn({ match }: Pick<MarcIdentity, 'match'>): Note[] {
  return match.startsWith('~sha256-', 2) ? [NO_001] : [];
}

/** The 001 that a match key was made from, if it was. */
export function number001In(match: string | undefined): string | undefined {
  return match?.charAt(2) === ' ' ? match.slice(3) : undefined;
}

/** The 003 that a held record had when it got its id. */
export function agencyInId(record: MarcRecord, id: string): string | undefined {
  return agencyBefore(trimmed(record, '001'), kindOf(record), id);
}

/** The same where only the record's match key is at hand. */
export function agencyInIdOfKey(match: string, id: string): string | undefined {
  const kind = KINDS.find((name) => match.startsWith(`${name.slice(0, 2)} `));
  return kind && agencyBefore(match.slice(3), kind, id);
}

function agencyBefore(number: string | undefined, kind: Kind, id: string): string | undefined {
  const ending = `)${number}`;
  if (!id.startsWith('(') || !id.endsWith(ending)) return undefined;
  return id.slice(1, -ending.length).replace(new RegExp(`^${kind}( |$)`), '') || undefined;
}

/** The kind that an id names. One that names none is taken for a bibliographic record's. */
export function kindInId(id: string): Kind {
  return KINDS.find((kind) => id.startsWith(`(${kind})`) || id.startsWith(`(${kind} `)) ?? 'bibliographic';
}

export function statedId(record: Pick<MarcRecord, 'fields'>): string | undefined {
  const [number, agency] = [trimmed(record, '001'), trimmed(record, '003')];
  return number && (agency ? `(${agency})${number}` : number);
}

/** Whether two records agree after NFC, leaving out 005 and the leader's lengths and encoding label. */
export function sameMarc(a: MarcRecord, b: MarcRecord): boolean {
  const [first, second] = [comparable(a), comparable(b)];
  return first === second || first.normalize('NFC') === second.normalize('NFC');
}

/** Leader/05 says so, or a field that Alma or Aleph adds. An authority heading that was split or replaced has gone too. */
export function isDeletion(record: MarcRecord): boolean {
  const status = record.leader.charAt(5);
  if (status === 'd' || ((status === 's' || status === 'x') && kindOf(record) === 'authority')) return true;
  const says = (tag: string, pattern: RegExp): boolean =>
    dataFields(record, tag).some((field) => subfieldValues(field, 'a').some((value) => pattern.test(value)));
  return says('DEL', /^Y$/i) || says('STA', /^DELETED/i);
}

function trimmed(record: Pick<MarcRecord, 'fields'>, tag: string): string | undefined {
  return controlValue(record, tag)?.trim().normalize('NFC') || undefined;
}

/** Its `key` is the same however the number is spelt. */
function substituteFor001(record: MarcRecord): { readonly name: string; readonly key: string } | undefined {
  for (const text of dataFields(record, '035').flatMap((field) => subfieldValues(field, 'a'))) {
    const { scheme, value } = systemNumberOf(text.normalize('NFC'));
    const name = text.normalize('NFC');
    if (!isPlaceholder(value)) return { name, key: scheme === 'ocolc' ? `(OCoLC)${value}` : name };
  }
  const numbers = standardNumbers(record);
  const first = numbers.find(({ kind }) => kind === 'DOI') ?? numbers.find(({ kind }) => kind === 'ISBN');
  const name = first && `${first.kind.toLowerCase()}:${first.value}`;
  return name === undefined ? undefined : { name, key: name };
}

// The status is left out, so that the same content with leader/05 "d" deletes it.
function hashOf(record: MarcRecord): string {
  const content = comparable({ ...record, leader: `${record.leader.slice(0, 5)}n${record.leader.slice(6)}` });
  return `sha256-${createHash('sha256').update(content.normalize('NFC')).digest('hex').slice(0, 32)}`;
}

function comparable({ leader, fields }: MarcRecord): string {
  return marcText({
    leader: leader.slice(5, 9) + leader.slice(10, 12) + leader.slice(17),
    fields: fields.filter((field) => field.tag !== '005'),
  });
}
