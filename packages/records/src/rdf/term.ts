/** A term as an entry spells it, in the shape that RDF/JS gives terms. */
export type Term =
  | { readonly termType: 'NamedNode' | 'BlankNode'; readonly value: string }
  | Literal
  | { readonly termType: 'Quad'; readonly subject: Term; readonly predicate: Term; readonly object: Term };

export interface Literal {
  readonly termType: 'Literal';
  readonly value: string;
  readonly datatype?: string | undefined;
  readonly language?: string | undefined;
  readonly direction?: string | undefined;
}

export function iri(value: string): Term {
  return { termType: 'NamedNode', value };
}

export function literal(value: string, tags?: Pick<Literal, 'datatype' | 'language' | 'direction'>): Term {
  return { termType: 'Literal', value, ...tags };
}

/** The blank nodes of one entry. The same entry always gives the same labels. */
export class BlankNodeLabels {
  #unlabelled = 0;
  #document = 0;

  /** Where an entry holds several documents, a label in one means nothing in the next. */
  startDocument(): void {
    this.#document += 1;
  }

  node(label?: string): Term {
    return {
      termType: 'BlankNode',
      value: label === undefined ? `${++this.#unlabelled}` : `${this.#document}-${label}`,
    };
  }
}
