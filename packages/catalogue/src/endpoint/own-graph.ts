import { SelectQuery } from '../sparql/select-query.ts';
import { Selector } from '../sparql/selector.ts';
import type { SparqlEndpoint } from './sparql-endpoint.ts';

export const FORMAT_VERSION = 2;
export const VERSION = '<urn:accession:store:formatVersion>';

/** The graph that holds a catalogue's texts, its format version and identity, and each source's revision and mark. */
export class OwnGraph {
  readonly iri: string;
  /** The statements to insert and to delete with a write, so that a release that knows no marks refuses the store. */
  readonly version: string;
  readonly formerVersion: string;
  readonly #endpoint: SparqlEndpoint;

  constructor(endpoint: SparqlEndpoint, catalogueGraph: string) {
    this.iri = `urn:accession:store:${encodeURIComponent(catalogueGraph)}`;
    this.version = `<${this.iri}> ${VERSION} ${FORMAT_VERSION}`;
    this.formerVersion = `<${this.iri}> ${VERSION} 1`;
    this.#endpoint = endpoint;
  }

  quads(...statements: string[]): string {
    return `GRAPH <${this.iri}> { ${statements.join(' . ')} }`;
  }

  async statements(predicate: string): Promise<{ subject: string; value: string }[]> {
    const query = new SelectQuery(`SELECT ?s ?o WHERE { ${this.quads(`?s ${predicate} ?o`)} }`);
    const rows = await new Selector(this.#endpoint).all(query);
    return rows.map(({ s, o }) => ({ subject: s?.value ?? '', value: o?.value ?? '' }));
  }

  /** The value that sorts last. */
  async highest(subject: string, predicate: string): Promise<string | undefined> {
    const pattern = this.quads(`<${subject}> ${predicate} ?o`);
    const { rows } = await this.#endpoint.query(`SELECT ?o WHERE { ${pattern} } ORDER BY DESC(STR(?o)) LIMIT 1`);
    return rows[0]?.o?.value;
  }
}
