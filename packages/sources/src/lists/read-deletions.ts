import { type Parsed, READERS, type ReadOptions, readEntry } from '@accession/records';
import { type IdList, idListReader } from './id-list.ts';

/** Reads a file of deletions: as records if it holds any, and otherwise as a list of ids. */
export function readDeletions(
  bytes: AsyncIterable<Uint8Array>,
  list: IdList,
  options: ReadOptions,
): AsyncIterable<Parsed> {
  const asList = idListReader(list, options.name ?? '');
  // Where a column is named, a KBART list is a table like any other.
  const ofRecords = READERS.filter(({ syntax }) => syntax !== 'kbart' || list.column === undefined);
  return readEntry(bytes, options, [...ofRecords, asList]);
}
