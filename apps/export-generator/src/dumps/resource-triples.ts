import { isAscii } from 'node:buffer';
import { hash } from 'node:crypto';
import { type Row, type Selector, SelectQuery } from '@accession/catalogue';
import { quoted, type Triple } from '@accession/records';
import type { TypeRule } from '../configuration/type-export.ts';
import { nTriplesOf } from './terms.ts';

const RDF_TYPE = '<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>';

/** An IRI that every store lets a query spell out. Stores hold others too, which are found by their text. */
const PLAIN_IRI =
  /^[a-z][\w+.-]*:(?:\/\/[\w.-]*(?::\d+)?(?![^/?#])|(?!\/\/))(?!.*#.*#)(?:[\w.~:/?#@!$&'()*+,;=\u00a0-\ud7ff-]|%[\da-f]{2})*$/i;
const MOST_BY_TEXT = 50;

/** Fetches the triples that rules export, in pieces. The triples of a resource come together. */
export class ResourceTriples {
  readonly #selector: Selector;
  #rowsPerResource = 1;

  constructor(selector: Selector) {
    this.#selector = selector;
  }

  /** How many are likely to fit in one answer, going by the last batch. */
  get resourcesPerAnswer(): number {
    return Math.max(1, Math.floor((0.95 * this.#selector.rowCap) / this.#rowsPerResource));
  }

  async *ofNamed(rules: readonly TypeRule[], iris: readonly string[]): AsyncGenerator<Triple[]> {
    const [plain, odd] = [iris.filter((iri) => PLAIN_IRI.test(iri)), iris.filter((iri) => !PLAIN_IRI.test(iri))];
    const byName = (some: readonly string[]): string => `VALUES ?resource { <${some.join('> <')}> }`;
    const byText = (some: readonly string[]): string => `?resource a ${rules[0]?.type} ${isOneOf('?resource', some)}`;
    yield* this.#inBatches(rules, plain, plain.length, byName);
    yield* this.#inBatches(rules, odd, MOST_BY_TEXT, byText);
  }

  /** A blank node cannot be asked for by name. */
  async *ofBlank(rule: TypeRule): AsyncGenerator<Triple[]> {
    const blank = `{ SELECT DISTINCT ?resource WHERE { { ${rule.pattern} } FILTER(isBlank(?resource)) } }`;
    const query = triplesQuery([rule], blank, rule.prologue);
    const total = await this.#selector.count(query.counting);
    if (total > 0) yield* this.#fetch([rule], query, total);
  }

  /** A batch that would not fit in one answer is divided, since paging is slower. */
  async *#inBatches(
    rules: readonly TypeRule[],
    iris: readonly string[],
    size: number,
    patternOf: (iris: readonly string[]) => string,
  ): AsyncGenerator<Triple[]> {
    for (let at = 0; at < iris.length; at += size) {
      const batch = iris.slice(at, at + size);
      const query = triplesQuery(rules, patternOf(batch));
      const total = await this.#selector.count(query.counting);
      this.#rowsPerResource = total / batch.length;
      if (total < this.#selector.rowCap || batch.length === 1) yield* this.#fetch(rules, query, total);
      else yield* this.#inBatches(rules, batch, this.resourcesPerAnswer, patternOf);
    }
  }

  async *#fetch(rules: readonly TypeRule[], query: TriplesQuery, total: number): AsyncGenerator<Triple[]> {
    const types = rules.some(({ hasAllTypes }) => hasAllTypes) ? undefined : rules.map(({ type }) => type);
    const isExported = ({ predicate, object }: Triple): boolean =>
      predicate !== RDF_TYPE || (types?.includes(object) ?? true);
    for await (const { rows } of this.#selector.rows(query.rows, total)) {
      yield sorted(rows.map(tripleOf).filter(isExported));
    }
  }
}

interface TriplesQuery {
  readonly counting: string;
  readonly rows: SelectQuery;
}

function triplesQuery(rules: readonly TypeRule[], resources: string, prologue = ''): TriplesQuery {
  const properties = new Set([RDF_TYPE, ...rules.flatMap((rule) => rule.properties)]);
  // Without the IF, Virtuoso goes through all triples of each property, and takes twenty times as long.
  const filter = `FILTER(IF(?p IN (${[...properties].join(', ')}), 1, 0) = 1)`;
  const triples = `SELECT DISTINCT ?resource ?p ?o WHERE { ${resources} ?resource ?p ?o ${filter} }`;
  const ties = 'LANG(?o) DATATYPE(?o)';
  const plain = new SelectQuery(prologue + triples, `?resource ${ties}`);
  // Virtuoso spends most of its time on writing terms, so two are joined. That is only safe for IRIs in ASCII.
  const canJoin = resources.startsWith('VALUES') && areAscii([resources, ...properties]);
  const joined = `SELECT (CONCAT(STR(?resource), " ", STR(?p)) AS ?both) ?o WHERE { { ${triples} } }`;
  return { counting: plain.counting(), rows: canJoin ? new SelectQuery(joined, `?both ${ties}`) : plain };
}

/** A filter on an IRI's text. Virtuoso finds no match for one that is not ASCII, and no fault either, but hashes it right. */
function isOneOf(variable: string, iris: readonly string[]): string {
  if (areAscii(iris)) return `FILTER(STR(${variable}) IN (${iris.map(quoted).join(', ')}))`;
  return `FILTER(MD5(STR(${variable})) IN (${iris.map((iri) => quoted(hash('md5', iri))).join(', ')}))`;
}

function areAscii(texts: readonly string[]): boolean {
  return isAscii(Buffer.from(texts.join()));
}

function tripleOf({ both, resource, p, o }: Row): Triple {
  const [subject, predicate] =
    both?.value.split(' ').map((iri) => `<${iri}>`) ?? [resource, p].map((term) => term && nTriplesOf(term));
  if (!subject || !predicate || !o) throw new Error('the store gave a triple with a part missing');
  return { subject, predicate, object: nTriplesOf(o) };
}

/** Subjects sort as their IRIs do, so the dump is the same however it was divided into batches. */
function sorted(triples: readonly Triple[]): Triple[] {
  const bySubject = new Map<string, Triple[]>();
  for (const triple of triples)
    if (!bySubject.get(triple.subject)?.push(triple)) bySubject.set(triple.subject, [triple]);
  return [...bySubject]
    .map(([subject, own]) => ({ name: subject.replace(/>$/, ''), own }))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap(({ own }) => own.sort(byProperty));
}

function byProperty(a: Triple, b: Triple): number {
  const part = a.predicate === b.predicate ? 'object' : 'predicate';
  return a[part] < b[part] ? -1 : 1;
}
