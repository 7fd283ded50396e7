import { type Parsed, READERS, type ReadOptions, readEntry } from '@accession/records';
import { type IdList, idListReader } from './id-list.ts';

/** Reads a file of deletions: as records if it holds any, and otherwise as a list of ids. */
export function readDeletions(
  bytes: AsyncIterable<Uint8Array>,
  list: IdList,
  options: ReadOptions,
): AsyncIterable<Parsed> {
  const asList = idListReader(list, options.name ?? '');
  return readEntry(bytes, options, [...READERS, asList]);
}
