/*
 * Results come in ranks, and within a rank in the order that the records were loaded. Scoring each match would take as
 * long as there are matches, and a common word matches most of a catalogue.
 */
import { formatCount, UsageError } from '@accession/config';
import { keyInOutgoingId, type SourcedKey } from '@accession/outgoing';
import { keyOfIri } from '@accession/records';
import type { SearchIndex } from './search-index.ts';
import { numbersIn, termOf, termOfTitle } from './terms.ts';
import { wordsToFind } from './words.ts';

const LONGEST_TEXT = 2000;

/** The positions of the records that the text finds, the best first. */
export function positionsFor(index: SearchIndex, given: string, limit: number): number[] {
  if (given.length > LONGEST_TEXT) {
    throw new UsageError(`the search text is longer than ${formatCount(LONGEST_TEXT)} characters: give a few words`);
  }
  const text = given
    .toWellFormed()
    .replace(/\p{Cc}/gu, ' ')
    .trim();
  const name = text.replace(/^<(.*)>$/, '$1');
  const found = new Set(keysIn(name).flatMap((key) => index.positionOf(key) ?? []));
  for (const query of text === '' ? [] : queriesFor(text, name)) {
    if (found.size < limit) for (const position of index.matching(query, limit)) found.add(position);
  }
  return [...found].slice(0, limit);
}

/** The record that an outgoing id or an IRI of our own stands for. */
function keysIn(name: string): SourcedKey[] {
  const [minted, outgoing] = [keyOfIri(name), keyInOutgoingId(name)];
  const formats = ['marc', 'rdf'] as const;
  const keys = [...(minted ? formats.map((format) => ({ ...minted, format })) : []), ...(outgoing ? [outgoing] : [])];
  return keys.filter(({ source, id }) => !`${source}${id}`.includes('\0'));
}

/** One for each rank. Neither a word nor a term can hold a quotation mark. */
function queriesFor(text: string, name: string): string[] {
  const joined = (terms: readonly string[], operator: string): string =>
    [...new Set(terms)].map((term) => `"${term}"`).join(` ${operator} `);
  const numbers = numbersIn(name);
  const termsAs = (kind: 'number' | 'related'): string[] => numbers.map((number) => termOf(kind, number));
  const words = joined(wordsToFind(text), 'AND');
  return [
    joined([termOf('id', name)], 'OR'),
    joined(termsAs('number'), 'OR'),
    words && joined([termOfTitle(text)], 'OR'),
    joined(termsAs('related'), 'OR'),
    words && `titles : (${words})`,
    words,
  ].filter(Boolean);
}
