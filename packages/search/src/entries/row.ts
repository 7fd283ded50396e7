import type { SourcedKey } from '@accession/outgoing';
import { recordFromText } from '@accession/records';
import { termOf, termOfTitle } from '../terms.ts';
import { wordsToIndex } from '../words.ts';
import type { Entry } from './entry.ts';
import { entryOfMarc } from './marc.ts';
import { entryOfRdf } from './rdf.ts';

/** A record as it is written to the index. */
export interface Row extends SourcedKey {
  /** In the feed, of its last change. */
  readonly position: number;
  /** The JSON of its title, byline and title keys. There is none while its text is not known. */
  readonly summary: string | null;
  readonly titles: string;
  readonly others: string;
}

const UNKNOWN: Entry = { title: undefined, byline: undefined, titles: [], others: [], terms: [] };

export function rowOf(key: SourcedKey & Pick<Row, 'position'>, text: string | undefined): Row {
  const { source, format, id, position } = key;
  const { title, byline, titleKeys, titles, others, terms } = text === undefined ? UNKNOWN : entryOf(key, text);
  const allTerms = new Set([termOf('id', id), ...terms, ...(title ? [termOfTitle(title)] : [])]);
  return {
    source,
    format,
    id,
    position,
    summary: text === undefined ? null : JSON.stringify([title, byline, titleKeys?.numbers, titleKeys?.isPart]),
    titles: titles.map(wordsToIndex).join(' '),
    others: `${others.map(wordsToIndex).join(' ')} ${[...allTerms].join(' ')}`,
  };
}

function entryOf(key: SourcedKey, text: string): Entry {
  const record = recordFromText(key, text);
  return record.format === 'marc' ? entryOfMarc(record.data) : entryOfRdf(record.id, record.data);
}
