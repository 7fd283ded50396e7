/* Vocabularies are too many to list, so every short text of an RDF record is searched, and properties go by their last word. */
import { describeTriples, type RdfRecord, termText, triplesIn } from '@accession/records';
import { numbersIn, termOf } from '../terms.ts';
import type { Entry } from './entry.ts';

const TITLE = /title>$|[/#](?:prefLabel|altLabel|alternative)>$/i;
const NUMBER = /(?:is[bs]n\w*|doi|lccn|oclc\w*|identifier|[/#]value|sameAs|notation)>$/i;
const PROSE = /(?:description|abstract|comment|note|definition|summary|rights)>$/i;
const TEXT = /^".*"(?:@[\w-]+|\^\^<[^>]*#string>)?$/s;
const LAST_PART = /^(?:.*[/#:])?([^/#:]+)\/?$/s;
const LONGEST_NAME = 500;

export function entryOfRdf(id: string, data: RdfRecord): Entry {
  const triples = triplesIn(data);
  const { title, doi } = describeTriples(id, triples);
  const [titles, others, numbers] = [title ? [title] : [], [] as string[], doi ? [doi] : []];
  for (const { predicate, object } of triples) {
    if (NUMBER.test(predicate) && !object.startsWith('_:')) numbers.push(...numbersIn(termText(object)));
    if (!TEXT.test(object)) continue;
    if (TITLE.test(predicate)) titles.push(termText(object));
    else if (object.length <= LONGEST_NAME && !PROSE.test(predicate)) others.push(termText(object));
  }
  const lastPart = LAST_PART.exec(id.slice(-LONGEST_NAME))?.[1] ?? id;
  const terms = [termOf('id', lastPart), ...numbers.map((number) => termOf('number', number))];
  return { title, byline: undefined, titles, others, terms };
}
