/** Each term is in N-Triples form. A blank node's label holds only within its entry. */
export interface Triple {
  readonly subject: string;
  readonly predicate: string;
  readonly object: string;
  /** It stood in a named graph, whose name is dropped. */
  readonly inNamedGraph?: true;
}
