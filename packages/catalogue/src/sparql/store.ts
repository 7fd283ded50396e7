/** An RDF term as SPARQL's JSON results give it. */
export interface Term {
  readonly type: 'uri' | 'bnode' | 'literal';
  readonly value: string;
  readonly datatype?: string;
  readonly 'xml:lang'?: string;
}

export type Row = Readonly<Partial<Record<string, Term>>>;

export interface Results {
  readonly variables: readonly string[];
  readonly rows: readonly Row[];
  /** The store rounds doubles and floats in its answers. */
  readonly isRounded?: boolean;
}

export interface RequestOptions {
  readonly signal?: AbortSignal;
  /** How long to wait for a store that is away, where that should differ from what it was opened with. */
  readonly patienceMs?: number;
  /** The embedded catalogue then answers from the triples of the request before, without catching up. */
  readonly isContinued?: boolean;
}

/** Something that answers SPARQL. One answer may be cut short without notice: `Selector` gives whole results. */
export interface SparqlStore {
  /** The most rows that are worth asking for at once. */
  readonly pageRows: number;
  /** A SELECT, or an ASK, whose answer is one row of one column. */
  query(text: string, options?: RequestOptions): Promise<Results>;
}

/** The store is there, and will not take this request. */
export class RequestRefused extends Error {
  override readonly name = 'RequestRefused';
}

/** The store cannot answer now, and may later. */
export class StoreAway extends Error {
  override readonly name = 'StoreAway';
}

export const XSD = 'http://www.w3.org/2001/XMLSchema#';
