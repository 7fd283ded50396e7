import type { DataFactory } from '@rdfjs/types';
import { type BlankNodeLabels, iri, literal, type Term } from '../term.ts';

export interface Quad {
  readonly subject: Term;
  readonly predicate: Term;
  readonly object: Term;
  readonly graph: { readonly termType: string };
}

type Tag = string | { readonly value: string } | { readonly language: string; readonly direction: string };

/** The factory of N3.js puts language tags in lower case and forgets an explicit xsd:string. This keeps the spelling. */
export function newTermFactory(labels: BlankNodeLabels): DataFactory {
  const factory = {
    namedNode: iri,
    blankNode: (label?: string): Term => labels.node(label),
    literal: (text: string, tag?: Tag): Term => {
      if (typeof tag !== 'object') return literal(text, { language: tag });
      return literal(text, 'value' in tag ? { datatype: tag.value } : tag);
    },
    defaultGraph: () => ({ termType: 'DefaultGraph' }),
    quad: (subject: Term, predicate: Term, object: Term, graph: Quad['graph']) => ({
      termType: 'Quad',
      subject,
      predicate,
      object,
      graph,
    }),
  };
  // The parser calls nothing else, and only hands the terms back.
  return factory as unknown as DataFactory;
}
