/*
 * The index tells which records are linked by shared numbers, directly or through others. Only those are read, one
 * linked set at a time, and `groupsOfSameTitle` decides which of them are the same title.
 */
import { setImmediate } from 'node:timers/promises';
import { groupsOfSameTitle, MOST_WITH_NUMBER, type TitleKeys } from '@accession/decisions';
import type { SourcedKey } from '@accession/outgoing';
import { csvLine } from '@accession/records';
import type { Listed, SearchIndex } from './search-index.ts';
import { termOf } from './terms.ts';

/** Other requests wait while this many are read. */
const TERMS_AT_ONCE = 5000;
const SETS_AT_ONCE = 200;
const MOST_LINKED = 1000;

/** The positions of each title's records, in the order that the first of them was loaded. */
export async function findDuplicates(index: SearchIndex): Promise<number[][]> {
  const groups: number[][] = [];
  for (const [count, linked] of (await linkedSets(index)).entries()) {
    for (const group of groupsAmong(index.at(linked))) groups.push(group.map(({ position }) => position));
    if (count % SETS_AT_ONCE === 0) await setImmediate();
  }
  return groups.sort(([a = 0], [b = 0]) => a - b);
}

/** The other records of this one's title. */
export function findSameTitle(index: SearchIndex, key: SourcedKey): Listed[] {
  const own = index.positionOf(key);
  const linked = index.at(own === undefined ? [] : [own]);
  const [seen, asked] = [new Set([own]), new Set<string>()];
  for (const { titleKeys } of linked) {
    for (const number of titleKeys?.numbers ?? []) {
      if (asked.has(number) || linked.length > MOST_LINKED) continue;
      asked.add(number);
      const sharing = index.matching(`"${termOf('sameTitle', number)}"`, MOST_WITH_NUMBER + 1);
      if (sharing.length > MOST_WITH_NUMBER) continue;
      linked.push(...index.at(sharing.filter((position) => !seen.has(position))));
      for (const position of sharing) seen.add(position);
    }
  }
  const group = groupsAmong(linked).find((records) => records.some(({ position }) => position === own));
  return group?.filter(({ position }) => position !== own) ?? [];
}

/**
 * For people: the numbers that a record has in common with the others of its group. Those of a kind that
 * few people know are listed only if there are no others.
 */
export function sharedNumbers(record: Listed, group: readonly Listed[]): string[] {
  const isShared = (number: string): boolean =>
    group.some(({ position, titleKeys }) => position !== record.position && titleKeys?.numbers.includes(number));
  const shared = (record.titleKeys?.numbers.filter(isShared) ?? []).map((number) =>
    number.replace('system number (ocolc)', 'OCLC '),
  );
  const familiar = shared.filter((number) => /^[A-Z]/.test(number));
  return familiar.length > 0 ? familiar : shared;
}

/** A heading, and a line for each record. */
export function* duplicatesAsCsv(groups: Iterable<readonly Listed[]>): Iterable<string> {
  yield 'group,source,id,title,numbers\n';
  let count = 0;
  for (const group of groups) {
    count += 1;
    for (const record of group) {
      const { source, id, title } = record;
      yield csvLine([String(count), source, id, title ?? '', sharedNumbers(record, group).join('; ')], true);
    }
  }
}

async function linkedSets(index: SearchIndex): Promise<number[][]> {
  const setOf = new Map<number, number[]>();
  const link = (a: number, b: number): void => {
    const [first, second] = [setOf.get(a) ?? [a], setOf.get(b) ?? [b]];
    if (first === second) return;
    const [larger, smaller] = first.length < second.length ? [second, first] : [first, second];
    for (const position of smaller) larger.push(position);
    for (const position of [a, b, ...smaller]) setOf.set(position, larger);
  };
  for (let page = index.sameTitleTerms(undefined, TERMS_AT_ONCE); page.last; await setImmediate()) {
    for (const [first = 0, ...others] of page.shared.filter(({ length }) => length <= MOST_WITH_NUMBER))
      for (const other of others) link(first, other);
    page = index.sameTitleTerms(page.last, TERMS_AT_ONCE);
  }
  return [...new Set(setOf.values())];
}

// In order of source and id, so that the groups do not depend on which record was loaded first.
function groupsAmong(records: readonly Listed[]): Listed[][] {
  const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);
  const keyed = records
    .filter((record): record is Listed & { titleKeys: TitleKeys } => record.titleKeys !== undefined)
    .sort((a, b) => compare(a.source, b.source) || compare(a.id, b.id));
  return groupsOfSameTitle(keyed, ({ titleKeys }) => titleKeys).filter(({ length }) => length > 1);
}
