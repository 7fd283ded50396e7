/*
 * Brings the stored triples of MARC records up to today's mapping. An update removes only what today's mapping makes of
 * the old text, so whatever an earlier mapping made otherwise would stay for ever.
 *
 * What the store has is compared with what it should have, and only the difference is written. So a query never misses
 * a triple that both mappings make, and the work can be killed, and done again, at any point.
 */
import { isMappedProperty, type KeyedRecord, recordIri } from '@accession/records';
import { indexTriples, lineOf } from '../index-triples.ts';
import { SelectQuery } from '../sparql/select-query.ts';
import { Selector } from '../sparql/selector.ts';
import { type Term, XSD } from '../sparql/store.ts';
import { dataOperations } from './requests.ts';
import type { SparqlEndpoint } from './sparql-endpoint.ts';
import type { TextGraph } from './text-graph.ts';
import type { Update } from './updates.ts';

const RECORDS_AT_ONCE = 100;

interface Reindexing {
  readonly endpoint: SparqlEndpoint;
  readonly texts: TextGraph;
  readonly source: string;
  readonly graph: string;
  readonly update: Update;
  readonly signal: AbortSignal;
}

/** A record that is `inDoubt` may have triples and no text yet. */
export async function reindex(work: Reindexing, inDoubt: readonly KeyedRecord[]): Promise<void> {
  const { texts, source } = work;
  const hasRdf = (await texts.count({ source, format: 'rdf' })) > 0;
  const batch: Indexed[] = [];
  for await (const record of marcRecords(work, inDoubt)) {
    if (batch.push(record) === RECORDS_AT_ONCE) await writeDifference(work, batch.splice(0), hasRdf);
  }
  if (batch.length > 0) await writeDifference(work, batch, hasRdf);
}

interface Indexed {
  readonly iri: string;
  readonly lines: readonly string[];
}

async function* marcRecords({ texts, source }: Reindexing, inDoubt: readonly KeyedRecord[]): AsyncIterable<Indexed> {
  const planned = inDoubt.filter(({ format }) => format === 'marc');
  const found = await texts.get(source, planned);
  for (const key of planned.filter((_, index) => found[index] === null))
    yield { iri: recordIri(source, key), lines: [] };
  for await (const held of texts.records(source, 'marc')) {
    yield { iri: recordIri(source, held), lines: indexTriples(held).map(lineOf) };
  }
}

async function writeDifference(work: Reindexing, records: readonly Indexed[], hasRdf: boolean): Promise<void> {
  const { texts, source, graph, update, signal } = work;
  signal.throwIfAborted();
  const stored = await storedLines(work, records);
  const wanted = new Set(records.flatMap(({ lines }) => lines));
  const missing = [...wanted].filter((line) => !stored.has(line));
  // An RDF record has a MARC record's IRI if a dump was delivered to the source that it came from.
  const groupsWithSameKey = hasRdf ? records.map(({ iri }) => ({ format: 'rdf', id: iri }) as const) : [];
  for (const held of (await texts.find(source, groupsWithSameKey)).flat()) {
    for (const triple of indexTriples(held)) wanted.add(lineOf(triple));
  }
  const stale = [...stored].filter((line) => !wanted.has(line));
  // Deleting comes first, since a store that has respelled a value removes it under either spelling.
  for (const operation of dataOperations('DELETE', graph, stale)) await update(operation);
  for (const operation of dataOperations('INSERT', graph, missing)) await update(operation);
}

/** The records' stored triples. Those that no mapping can have made are another program's, and are left out. */
async function storedLines({ endpoint, graph }: Reindexing, records: readonly Indexed[]): Promise<Set<string>> {
  const subjects = records.map(({ iri }) => `<${iri}>`).join(' ');
  const query = new SelectQuery(`SELECT ?s ?p ?o { VALUES ?s { ${subjects} } GRAPH <${graph}> { ?s ?p ?o } }`);
  const lines = new Set<string>();
  for (const { s, p, o } of await new Selector(endpoint).all(query)) {
    const [predicate, object] = [`<${p?.value}>`, o && iriOrText(o)];
    if (object && isMappedProperty(predicate)) lines.add(lineOf({ subject: `<${s?.value}>`, predicate, object }));
  }
  return lines;
}

function iriOrText(term: Term): string | undefined {
  if (term.type === 'uri') return `<${term.value}>`;
  const isText = term.type === 'literal' && !term['xml:lang'] && (term.datatype ?? `${XSD}string`) === `${XSD}string`;
  return isText ? JSON.stringify(term.value) : undefined;
}
