import type { Raw } from '../frame.ts';
import { BadRecord, quoted, type RecordBuilder } from '../record-builder.ts';

const LEADER_LENGTH = 24;
const ENTRY_LENGTH = 12;

export interface RawField {
  readonly tag: string;
  readonly content: Raw;
}

interface Entry {
  readonly tag: string;
  readonly length: number;
  readonly start: number;
}

/** Cuts a record into its fields. The terminators are trusted over the numbers, where the two can be paired up. */
export function rawFields(raw: Raw, builder: RecordBuilder): RawField[] {
  const base = raw.indexOf('\x1e') + 1;
  const entries = entriesOf(raw, base);
  const isTerminated = raw.endsWith('\x1d');
  const contents = raw.slice(base, isTerminated ? -1 : undefined).split('\x1e');
  const rest = contents.pop() ?? '';

  if (isTerminated && rest !== '' && rest.length + 1 === entries[contents.length]?.length) {
    contents.push(rest);
    builder.repaired('the last field had no terminator');
  } else if (contents.length < entries.length) {
    throw new BadRecord(
      `the record is cut off or has lost a field terminator: its directory lists ${entries.length} fields, ` +
        `but ${contents.length} end within its ${raw.length} bytes`,
    );
  } else if (contents.length > entries.length || /[^\s\0\x1a]/.test(rest)) {
    throw new BadRecord(`the record holds more than the ${entries.length} fields that its directory lists`);
  }

  if (!isTerminated) builder.repaired('the record had no terminator');
  else if (numberAt(raw, 0, 5) !== raw.length) {
    builder.repaired(`the leader gave the length ${quoted(raw.slice(0, 5))} for ${raw.length} bytes`);
  }
  if (numberAt(raw, 12, 5) !== base) {
    builder.repaired(`the leader gave the base address ${quoted(raw.slice(12, 17))} for ${base}`);
  }
  const ordered = isInOrder(entries, contents) ? contents : reordered(entries, contents, builder);
  return entries.map(({ tag }, index) => ({ tag, content: ordered[index] ?? '' }));
}

function entriesOf(raw: Raw, base: number): Entry[] {
  if (base === 0) throw new BadRecord(`${quoted(raw)} ends before any field: expected a whole ISO 2709 record`);
  const length = base - 1 - LEADER_LENGTH;
  if (length < 0 || length % ENTRY_LENGTH !== 0) {
    const leader = /^(.{12,35}?)\w{3}\d{4}00000(?:\w{3}\d{9})*\x1e/s.exec(raw)?.[1];
    if (leader) throw new BadRecord(`the leader ${quoted(leader)} has ${leader.length} characters: expected 24`);
    throw new BadRecord(
      `the leader and directory, which begin ${quoted(raw.slice(0, LEADER_LENGTH))}, have ${base - 1} bytes: ` +
        'expected 24 for the leader and 12 for each field',
    );
  }
  const entries: Entry[] = [];
  for (let at = LEADER_LENGTH; at < base - 1; at += ENTRY_LENGTH) {
    entries.push({ tag: raw.slice(at, at + 3), length: numberAt(raw, at + 3, 4), start: numberAt(raw, at + 7, 5) });
  }
  return entries;
}

function numberAt(raw: Raw, start: number, digits: number): number {
  let number = 0;
  for (let at = start; at < start + digits; at += 1) {
    const digit = raw.charCodeAt(at) - 0x30;
    number = digit >= 0 && digit <= 9 ? number * 10 + digit : Number.NaN;
  }
  return number;
}

function isInOrder(entries: readonly Entry[], contents: readonly Raw[]): boolean {
  let start = 0;
  return entries.every((entry, index) => {
    start += entry.length;
    return entry.start + entry.length === start && entry.length - 1 === contents[index]?.length;
  });
}

/** The contents in the directory's order, which need not be the order in which they are stored. */
function reordered(entries: readonly Entry[], contents: readonly Raw[], builder: RecordBuilder): readonly Raw[] {
  const byStart = new Map<number, Raw>();
  let start = 0;
  for (const content of contents) {
    byStart.set(start, content);
    start += content.length + 1;
  }
  const found = entries.flatMap((entry) => {
    const content = byStart.get(entry.start);
    byStart.delete(entry.start);
    return content?.length === entry.length - 1 ? [content] : [];
  });
  if (found.length === entries.length) return found;

  // Either column alone can show that the fields are stored in order. Overlong numbers have lost their first digits.
  const lengthsAgree = entries.every(({ length }, index) => length === ((contents[index]?.length ?? 0) + 1) % 10_000);
  const startsRise = entries.every((entry, index) => entry.start > (entries[index - 1]?.start ?? -1));
  if (!lengthsAgree && !startsRise) {
    throw new BadRecord(
      'both the lengths and the offsets in the directory are wrong, so fields cannot be given their tags',
    );
  }
  builder.repaired(`the directory gave wrong ${lengthsAgree ? 'offsets' : 'lengths'}`);
  return contents;
}
