import type { Term } from '@accession/catalogue';
import { quoted } from '@accession/records';

const NOT_IN_IRI = /[\0-\x20<>"{}|^`\\]/g;

export function cellOf(term: Term | undefined): string {
  return term?.type === 'bnode' ? nTriplesOf(term) : (term?.value ?? '');
}

export function nTriplesOf(term: Term): string {
  // Virtuoso holds IRIs with spaces and brackets, which no Turtle parser reads however they are escaped.
  if (term.type === 'uri') return `<${term.value.replace(NOT_IN_IRI, encodeURIComponent)}>`;
  if (term.type === 'bnode') return `_:b${Buffer.from(term.value).toString('hex')}`;
  if (term['xml:lang']) return `${quoted(term.value)}@${term['xml:lang']}`;
  return quoted(term.value) + (term.datatype ? `^^${nTriplesOf({ type: 'uri', value: term.datatype })}` : '');
}
