import { hash, randomUUID } from 'node:crypto';
import { checkFormatVersion } from '@accession/disk';
import type { RecordKey } from '@accession/records';
import {
  type Catalogue,
  type Change,
  type HeldRecord,
  type RecordFilter,
  type Refusal,
  UNCHANGED,
} from '../catalogue.ts';
import { graphOf } from '../index-triples.ts';
import { SelectQuery } from '../sparql/select-query.ts';
import { Selector } from '../sparql/selector.ts';
import { IndexGraph } from './index-graph.ts';
import type { SparqlEndpoint } from './sparql-endpoint.ts';
import { TextGraph } from './text-graph.ts';

const FORMAT_VERSION = 1;
const VERSION = '<urn:accession:store:formatVersion>';
const REVISION = '<urn:accession:store:revision>';

/** A catalogue in a SPARQL store that others may use too. Until a record is applied, it writes nothing there. */
export class EndpointCatalogue implements Catalogue {
  readonly sparql: SparqlEndpoint;
  readonly #graph: string;
  /** Holds the texts, the format version, and a revision for each source. */
  readonly #ownGraph: string;
  readonly #texts: TextGraph;

  static async open(endpoint: SparqlEndpoint, graph: string): Promise<EndpointCatalogue> {
    const catalogue = new EndpointCatalogue(endpoint, graph);
    for (const { value } of await catalogue.#statements(VERSION)) {
      checkFormatVersion(`the catalogue <${graph}> at ${endpoint.name}`, Number(value), FORMAT_VERSION);
    }
    return catalogue;
  }

  private constructor(endpoint: SparqlEndpoint, graph: string) {
    this.sparql = endpoint;
    this.#graph = graph;
    this.#ownGraph = `urn:accession:store:${encodeURIComponent(graph)}`;
    this.#texts = new TextGraph(endpoint, this.#ownGraph);
  }

  get(source: string, keys: readonly RecordKey[]): Promise<(string | null)[]> {
    return this.#texts.get(source, keys);
  }

  async apply(source: string, changes: readonly Change[]): Promise<Refusal[]> {
    if (changes.length === 0) return [];
    const graph = graphOf(this.#graph, source);
    // The first mark covers a crash in the middle; the last, a reader that began in the middle.
    await this.#mark(graph);
    const refusals = await new IndexGraph(this.sparql, graph, () => this.#mark(graph)).apply(source, changes);
    const refused = new Set(refusals.map(({ index }) => index));
    await this.#texts.apply(
      source,
      changes.filter((_, index) => !refused.has(index)),
    );
    await this.#mark(graph);
    return refusals;
  }

  records({ source }: Pick<RecordFilter, 'source'> = {}): AsyncIterable<HeldRecord> {
    return this.#texts.records(source);
  }

  count(filter: RecordFilter = {}): Promise<number> {
    return this.#texts.count(filter);
  }

  async revision(): Promise<string> {
    const marks = (await this.#statements(REVISION)).map(({ value }) => value);
    return marks.length === 0 ? UNCHANGED : hash('sha256', marks.sort().join());
  }

  async graphs(): Promise<string[]> {
    return [...new Set((await this.#statements(REVISION)).map(({ subject }) => subject))];
  }

  async close(): Promise<void> {}

  /** Each source has a mark of its own, because only a source has a single writer. */
  async #mark(graph: string): Promise<void> {
    const [own, mark] = [`<${this.#ownGraph}>`, `"${randomUUID()}"`];
    const old = `GRAPH ${own} { <${graph}> ${REVISION} ?mark }`;
    await this.sparql.update(`
      INSERT DATA { GRAPH ${own} { ${own} ${VERSION} ${FORMAT_VERSION} . <${graph}> ${REVISION} ${mark} } } ;
      DELETE { ${old} } WHERE { ${old} FILTER(STR(?mark) != ${mark}) }`);
  }

  async #statements(predicate: string): Promise<{ subject: string; value: string }[]> {
    const query = new SelectQuery(`SELECT ?s ?o WHERE { GRAPH <${this.#ownGraph}> { ?s ${predicate} ?o } }`);
    const rows = await new Selector(this.sparql).all(query);
    return rows.map(({ s, o }) => ({ subject: s?.value ?? '', value: o?.value ?? '' }));
  }
}
