import { type Row, type Selector, SelectQuery } from '@accession/catalogue';
import { quoted, type Triple, toTurtle } from '@accession/records';
import type { TypeRule } from '../configuration/type-export.ts';
import type { DumpWriter } from '../publishing/dump-writer.ts';
import { ResourceList } from './resource-list.ts';
import { nTriplesOf } from './terms.ts';

const RDF_TYPE = '<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>';
/** Virtuoso refuses a list of 4,096 values. */
const LARGEST_BATCH = 4000;
/** An IRI that every store lets a query spell out. Stores hold others too. */
const PLAIN_IRI =
  /^[a-z][\w+.-]*:(?:\/\/[\w.-]*(?::\d+)?(?![^/?#])|(?!\/\/))(?!.*#.*#)(?:[\w.~:/?#@!$&'()*+,;=\u00a0-\ud7ff-]|%[\da-f]{2})*$/i;

/** Lists the resources first and then fetches them by name, so each is written once however the store changes. */
export async function writeTypes(
  selector: Selector,
  rules: readonly TypeRule[],
  writer: DumpWriter,
  { batchSize, scratch }: { readonly batchSize: number; readonly scratch: string },
): Promise<void> {
  const list = await ResourceList.open(scratch);
  const turtle = new TypeWriter(selector, writer);
  try {
    for (const [index, rule] of rules.entries()) await list.add(selector, rule, index);
    for await (const batch of list.batches(() => Math.min(batchSize, LARGEST_BATCH, turtle.resourcesPerAnswer))) {
      const matching = rules.filter((_, index) => batch.rules.includes(index));
      await turtle.writeNamed(matching, batch.iris);
    }
    for (const rule of rules) await turtle.writeBlank(rule);
  } finally {
    list.close();
  }
}

class TypeWriter {
  readonly #selector: Selector;
  readonly #writer: DumpWriter;
  #rowsPerResource = 1;

  constructor(selector: Selector, writer: DumpWriter) {
    this.#selector = selector;
    this.#writer = writer;
  }

  /** How many are likely to fit in one answer, going by the last batch. */
  get resourcesPerAnswer(): number {
    return Math.max(1, Math.floor((0.9 * this.#selector.rowCap) / this.#rowsPerResource));
  }

  async writeNamed(rules: readonly TypeRule[], iris: readonly string[]): Promise<void> {
    const [plain, odd] = [iris.filter((iri) => PLAIN_IRI.test(iri)), iris.filter((iri) => !PLAIN_IRI.test(iri))];
    if (plain.length > 0) await this.#writeBatch(rules, plain, (some) => `VALUES ?resource { <${some.join('> <')}> }`);
    const byText = (some: readonly string[]): string =>
      `?resource a ${rules[0]?.type} FILTER(${some.map((iri) => `STR(?resource) = ${quoted(iri)}`).join(' || ')})`;
    for (let at = 0; at < odd.length; at += 50) await this.#writeBatch(rules, odd.slice(at, at + 50), byText);
  }

  /** A blank node cannot be asked for by name. */
  async writeBlank(rule: TypeRule): Promise<void> {
    const blank = `{ SELECT DISTINCT ?resource WHERE { { ${rule.pattern} } FILTER(isBlank(?resource)) } }`;
    const query = triplesQuery([rule], blank, rule.prologue);
    const total = await this.#selector.count(query.counting());
    if (total > 0) await this.#write([rule], query, total);
  }

  async #writeBatch(
    rules: readonly TypeRule[],
    iris: readonly string[],
    patternOf: (iris: readonly string[]) => string,
  ): Promise<void> {
    const query = triplesQuery(rules, patternOf(iris));
    const total = await this.#selector.count(query.counting());
    this.#rowsPerResource = total / iris.length;
    if (total <= this.#selector.rowCap || iris.length === 1) return this.#write(rules, query, total);
    const size = this.resourcesPerAnswer;
    for (let at = 0; at < iris.length; at += size) await this.#writeBatch(rules, iris.slice(at, at + size), patternOf);
  }

  async #write(rules: readonly TypeRule[], query: SelectQuery, total: number): Promise<void> {
    const types = rules.some(({ hasAllTypes }) => hasAllTypes) ? undefined : rules.map(({ type }) => type);
    const isExported = ({ predicate, object }: Triple): boolean =>
      predicate !== RDF_TYPE || (types?.includes(object) ?? true);
    const subjects = new Set<string>();
    for await (const { rows } of this.#selector.rows(query, total)) {
      const triples = rows.map(tripleOf).filter(isExported).sort(compareTriples);
      for (const { subject } of triples) subjects.add(subject);
      this.#writer.add(toTurtle(triples)).triples += triples.length;
      if (this.#writer.isFull) await this.#writer.flush();
    }
    this.#writer.entities += subjects.size;
  }
}

function triplesQuery(rules: readonly TypeRule[], resources: string, prologue = ''): SelectQuery {
  const properties = new Set([RDF_TYPE, ...rules.flatMap((rule) => rule.properties)]);
  // The order matters only to paging, which would otherwise not tell "a"@en from "a"@fr.
  return new SelectQuery(`${prologue}SELECT DISTINCT ?resource ?p ?o
    WHERE { ${resources} ?resource ?p ?o FILTER(?p IN (${[...properties].join(', ')})) }
    ORDER BY ?resource LANG(?o) DATATYPE(?o)`);
}

function tripleOf({ resource, p, o }: Row): Triple {
  if (!resource || !p || !o) throw new Error('the store gave a triple with a part missing');
  return { subject: nTriplesOf(resource), predicate: nTriplesOf(p), object: nTriplesOf(o) };
}

function compareTriples(a: Triple, b: Triple): number {
  const part = a.subject !== b.subject ? 'subject' : a.predicate !== b.predicate ? 'predicate' : 'object';
  return a[part] < b[part] ? -1 : 1;
}
