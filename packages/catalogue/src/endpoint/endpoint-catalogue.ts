import { hash, randomUUID } from 'node:crypto';
import { checkFormatVersion } from '@accession/disk';
import { type KeyedRecord, MAPPING_VERSION, type RecordKey } from '@accession/records';
import {
  type Catalogue,
  type Change,
  type FoundRecord,
  type HeldRecord,
  type Lookup,
  type RecordFilter,
  type Refusal,
  UNCHANGED,
} from '../catalogue.ts';
import { graphOf, sourceOf } from '../index-triples.ts';
import type { CatalogueMarks, Mark, Write } from '../marks.ts';
import { Selector } from '../sparql/selector.ts';
import { IndexGraph } from './index-graph.ts';
import { FORMAT_VERSION, OwnGraph, VERSION } from './own-graph.ts';
import { reindex } from './reindex.ts';
import type { SparqlEndpoint } from './sparql-endpoint.ts';
import { StoredMarks } from './stored-marks.ts';
import { TextGraph } from './text-graph.ts';
import { absent, type Update, Updates } from './updates.ts';

const REVISION = '<urn:accession:store:revision>';
/** The version of the mapping that made a source's triples. Format 1 kept none. */
const MAPPING = '<urn:accession:store:mapping>';

/**
 * A catalogue in a SPARQL store that others may use too. Opening and reading it write nothing there.
 *
 * `IndexGraph` writes a source's triples, `TextGraph` keeps the exact texts, and `StoredMarks` keeps late writers out.
 * A write changes the triples first, so a record that the store refuses keeps its old text.
 */
export class EndpointCatalogue implements Catalogue {
  readonly location: string;
  readonly isEmbedded = false;
  readonly sparql: SparqlEndpoint;
  readonly #graph: string;
  readonly #own: OwnGraph;
  readonly #updates: Updates;
  readonly #texts: TextGraph;
  readonly #marks: StoredMarks;

  static async open(endpoint: SparqlEndpoint, graph: string): Promise<EndpointCatalogue> {
    const catalogue = new EndpointCatalogue(endpoint, graph);
    for (const { value } of await catalogue.#own.statements(VERSION)) {
      checkFormatVersion(`the catalogue <${graph}> at ${endpoint.name}`, Number(value), FORMAT_VERSION);
    }
    return catalogue;
  }

  private constructor(endpoint: SparqlEndpoint, graph: string) {
    this.location = `${endpoint.address}, graph <${graph}>`;
    this.sparql = endpoint;
    this.#graph = graph;
    this.#own = new OwnGraph(endpoint, graph);
    this.#updates = new Updates(endpoint, this.#own.iri);
    this.#texts = new TextGraph(endpoint, this.#own.iri);
    this.#marks = new StoredMarks(this.#own, this.#updates, graph);
  }

  get(source: string, keys: readonly RecordKey[]): Promise<(string | null)[]> {
    return this.#texts.get(source, keys);
  }

  find(source: string, lookups: readonly Lookup[]): Promise<FoundRecord[][]> {
    return this.#texts.find(source, lookups);
  }

  groupsWithSameKey(): AsyncIterable<FoundRecord[]> {
    return this.#texts.groupsWithSameKey();
  }

  readMarks(): Promise<CatalogueMarks> {
    return this.#marks.readMarks();
  }

  apply(source: string, changes: readonly Change[], write: Write): Promise<Refusal[]> {
    return this.#marks.during(source, write, (update) => this.#change(source, changes, update));
  }

  restore(source: string, changes: readonly Change[]): Promise<Refusal[]> {
    return this.#change(source, changes, this.#updates.always);
  }

  async stamp(identity: string, marks: ReadonlyMap<string, Mark>): Promise<void> {
    await this.#texts.addMissingKeys(this.#updates.always);
    await this.#marks.stamp(identity, marks);
  }

  records({ source }: Pick<RecordFilter, 'source'> = {}): AsyncIterable<HeldRecord> {
    return this.#texts.records(source);
  }

  count(filter: RecordFilter = {}): Promise<number> {
    return this.#texts.count(filter);
  }

  async revision(): Promise<string> {
    const revisions = (await this.#own.statements(REVISION)).map(({ value }) => value);
    return revisions.length === 0 ? UNCHANGED : hash('sha256', [MAPPING_VERSION, ...revisions.sort()].join());
  }

  async sources(): Promise<string[]> {
    const sources = new Set((await this.readMarks()).marks.keys());
    // A source gets a revision before its first record, and keeps it after its last.
    for (const graph of await this.graphs()) {
      const source = sourceOf(this.#graph, graph);
      if (!sources.has(source) && (await this.#texts.holdsAny(source))) sources.add(source);
    }
    return [...sources].sort();
  }

  async lacksTriples(source: string): Promise<boolean> {
    const subjects = `SELECT (COUNT(DISTINCT ?s) AS ?count) WHERE { GRAPH <${graphOf(this.#graph, source)}> { ?s ?p ?o } }`;
    return (await new Selector(this.sparql).count(subjects)) < (await this.count({ source }));
  }

  async outdatedSources(): Promise<string[]> {
    // The graphs are read first, because a new source gets its mapping before the revision that lists its graph.
    const graphs = await this.graphs();
    const current = (await this.#own.statements(MAPPING)).filter(({ value }) => value === String(MAPPING_VERSION));
    const outdated = graphs.filter((graph) => !current.some(({ subject }) => subject === graph));
    return outdated.map((graph) => sourceOf(this.#graph, graph)).sort();
  }

  async reindex(source: string, inDoubt: readonly KeyedRecord[], signal: AbortSignal): Promise<void> {
    const graph = graphOf(this.#graph, source);
    // The condition stops a process that wakes from a freeze after another has finished this work.
    const update = await this.#updates.onlyWhile(absent(this.#mappingOf(graph)));
    const earlier = this.#own.quads(`<${graph}> ${MAPPING} ?earlier`);
    await update({ verb: 'DELETE', quads: earlier, where: earlier });
    await reindex({ endpoint: this.sparql, texts: this.#texts, source, graph, update, signal }, inDoubt);
    await this.#revise(graph, update);
    await update({ verb: 'INSERT', quads: this.#mappingOf(graph) });
  }

  async graphs(): Promise<string[]> {
    return [...new Set((await this.#own.statements(REVISION)).map(({ subject }) => subject))];
  }

  async close(): Promise<void> {}

  async #change(source: string, changes: readonly Change[], update: Update): Promise<Refusal[]> {
    if (changes.length === 0) return [];
    const graph = graphOf(this.#graph, source);
    const revise = (): Promise<void> => this.#revise(graph, update);
    const isNew = (await this.#own.highest(graph, REVISION)) === undefined;
    if (isNew) await update({ verb: 'INSERT', quads: this.#mappingOf(graph) });
    // The revision changes before the write in case we crash, and after it in case a reader began in the middle.
    await revise();
    const refusals = await new IndexGraph(update, graph, revise).apply(source, changes);
    const refused = new Set(refusals.map(({ index }) => index));
    const taken = changes.filter((_, index) => !refused.has(index));
    await this.#texts.apply(source, taken, update);
    await revise();
    return refusals;
  }

  #mappingOf(graph: string): string {
    return this.#own.quads(`<${graph}> ${MAPPING} "${MAPPING_VERSION}"`);
  }

  /** Each source has a revision of its own, because only a source has a single writer. */
  #revise(graph: string, update: Update): Promise<void> {
    const [own, revision, old] = [this.#own, `"${randomUUID()}"`, `<${graph}> ${REVISION} ?old`];
    return update(
      { verb: 'INSERT', quads: own.quads(own.version, `<${graph}> ${REVISION} ${revision}`) },
      {
        verb: 'DELETE',
        quads: own.quads(own.formerVersion, old),
        where: `${own.quads(old)} FILTER(STR(?old) != ${revision})`,
      },
    );
  }
}
