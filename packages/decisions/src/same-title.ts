/*
 * Two MARC records, of any sources, are the same title if they share a standard number and their titles agree.
 *
 * Only a number that the record gives as its own counts. One in 776 or in a $z is that of another edition, or is wrong.
 * A store looks up the records that share one of the `numbers`, and leaves the rest to `groupsOfSameTitle`.
 */
import {
  kindOf,
  type MarcRecord,
  oclcNumberIn001,
  type StandardNumber,
  standardNumbers,
  titleOf,
} from '@accession/records';
import { areTitlesAlike, isSameText } from './wording.ts';

/** Plain data, which can be stored as JSON. */
export interface TitleKeys {
  /** Like "ISBN 9780306406157", in one spelling. There is at least one. */
  readonly numbers: readonly string[];
  readonly title: string;
  /** The title names a volume or a section. */
  readonly isPart: boolean;
}

/** If more records than this have a number, it is a placeholder, and links none of them. */
export const MOST_WITH_NUMBER = 100;
const MOST_NUMBERS = 100;

/**
 * Gives `undefined` for a record that is the same as no other: it has no title, no number, or is not bibliographic.
 * `stated` are its `standardNumbers`, for a caller that has read them already.
 */
export function titleKeysOf(record: MarcRecord, stated?: readonly StandardNumber[]): TitleKeys | undefined {
  const title = kindOf(record) === 'bibliographic' ? titleOf(record) : undefined;
  if (!title || !/[\p{L}\p{N}]/u.test(title)) return undefined;
  const isSerial = 'si'.includes(record.leader.charAt(7));
  const numbers = [...(stated ?? standardNumbers(record)), ...oclcNumberIn001(record)]
    .filter((number) => namesTitle(number, isSerial))
    .map(({ kind, scheme, value }) => (scheme ? `${kind} (${scheme})${value}` : `${kind} ${value}`));
  if (numbers.length === 0) return undefined;
  return { numbers: [...new Set(numbers)].slice(0, MOST_NUMBERS), title, isPart: title !== titleOf(record, 'ab') };
}

export function isSameTitle(a: TitleKeys, b: TitleKeys): boolean {
  return a.numbers.some((number) => isEvidence(number, a, b)) && doTitlesAgree(a, b);
}

/**
 * Each record comes in one group, in the order given; most groups have one record. A record with an ISBN and a DOI
 * joins one that has only the ISBN to one that has only the DOI, provided that all the titles agree.
 */
export function groupsOfSameTitle<T>(records: readonly T[], keysOf: (record: T) => TitleKeys): T[][] {
  type Member = { readonly record: T; readonly keys: TitleKeys; group: Member[] };
  const members = records.map((record): Member => ({ record, keys: keysOf(record), group: [] }));
  const byNumber = new Map<string, Member[]>();
  for (const member of members) {
    member.group.push(member);
    for (const number of member.keys.numbers) {
      if (!byNumber.get(number)?.push(member)) byNumber.set(number, [member]);
    }
  }
  for (const member of members) {
    const sharing = member.keys.numbers.map((number) => byNumber.get(number) ?? []);
    for (const other of sharing.filter(({ length }) => length <= MOST_WITH_NUMBER).flat()) {
      const [ours, theirs] = [member.group, other.group];
      if (ours === theirs || !isSameTitle(member.keys, other.keys)) continue;
      if (!ours.every((a) => theirs.every((b) => doTitlesAgree(a.keys, b.keys)))) continue;
      for (const joining of theirs) joining.group = ours;
      ours.push(...theirs);
    }
  }
  const groups = new Map(members.map(({ group }): [Member[], T[]] => [group, []]));
  for (const { group, record } of members) groups.get(group)?.push(record);
  return [...groups.values()];
}

// The books of a series all carry its ISSN, and a system number that names no system could be anyone's.
function namesTitle({ kind, scheme, value, isFormer }: StandardNumber, isSerial: boolean): boolean {
  if (isFormer || value === '') return false;
  return kind === 'ISSN' ? isSerial : kind !== 'system number' || scheme !== '';
}

// An e-book often keeps the LCCN of the printed book, and all the volumes of a set have one.
function isEvidence(number: string, a: TitleKeys, b: TitleKeys): boolean {
  const hasIsbn = ({ numbers }: TitleKeys): boolean => numbers.some((other) => other.startsWith('ISBN '));
  return b.numbers.includes(number) && !(number.startsWith('LCCN ') && hasIsbn(a) && hasIsbn(b));
}

// A subtitle may be missing from one, but a volume is not the whole set.
function doTitlesAgree(a: TitleKeys, b: TitleKeys): boolean {
  if (a.title === b.title) return true;
  return a.isPart === b.isPart ? areTitlesAlike(a.title, b.title) : isSameText(a.title, b.title);
}
