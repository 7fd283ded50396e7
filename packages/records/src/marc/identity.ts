import { createHash } from 'node:crypto';
import type { Note } from '../note.ts';
import { controlValue, type MarcRecord } from './marc-record.ts';
import { marcText } from './marc-text.ts';

const NO_001: Note = {
  kind: 'no-001',
  text: 'it has no 001, so its id is a hash of its content, and a correction will be a new record',
};

export function marcId(record: MarcRecord): { id: string; notes: Note[] } {
  const id = statedId(record);
  if (id !== undefined) return { id, notes: [] };
  // The status is left out, so that the same content with leader/05 "d" deletes it.
  const content = comparable({ ...record, leader: `${record.leader.slice(0, 5)}n${record.leader.slice(6)}` });
  return {
    id: `sha256-${createHash('sha256').update(content.normalize('NFC')).digest('hex').slice(0, 32)}`,
    notes: [NO_001],
  };
}

export function statedId(record: Pick<MarcRecord, 'fields'>): string | undefined {
  const number = controlValue(record, '001')?.trim();
  if (!number) return undefined;
  const agency = controlValue(record, '003')?.trim();
  return (agency ? `(${agency})${number}` : number).normalize('NFC');
}

/** Whether two records agree after NFC, leaving out 005 and the leader's lengths and encoding label. */
export function sameMarc(a: MarcRecord, b: MarcRecord): boolean {
  const [first, second] = [comparable(a), comparable(b)];
  return first === second || first.normalize('NFC') === second.normalize('NFC');
}

function comparable({ leader, fields }: MarcRecord): string {
  return marcText({
    leader: leader.slice(5, 9) + leader.slice(10, 12) + leader.slice(17),
    fields: fields.filter((field) => field.tag !== '005'),
  });
}

export function isDeletion(record: MarcRecord): boolean {
  return record.leader[5] === 'd';
}

/** Whether the incoming record's 005 is the older one. A deletion goes by id alone, so it is never stale. */
export function isStale(incoming: MarcRecord, held: MarcRecord): boolean {
  const [incomingTime, heldTime] = [changedAt(incoming), changedAt(held)];
  if (incomingTime === undefined || heldTime === undefined || isDeletion(incoming)) return false;
  // Some systems give only the day or the second, which is not older than a finer time within it.
  return incomingTime < heldTime.slice(0, incomingTime.length);
}

function changedAt(record: MarcRecord): string | undefined {
  const time = controlValue(record, '005')?.trim() ?? '';
  return /^(19|2\d)\d\d(0[1-9]|1[0-2])[0-3]\d(\d{6}(\.\d+)?)?$/.test(time) ? time : undefined;
}
