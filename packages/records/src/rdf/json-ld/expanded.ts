/*
 * Triples from expanded JSON-LD. The processor's own `toRDF` would label blank nodes anew for each piece of an
 * entry, and silently leave out every triple whose IRI it finds wrong.
 */
import type { Note } from '../../note.ts';
import type { Growth } from '../growth.ts';
import { resolveIri } from '../relative-iris.ts';
import { tripleOf } from '../spelling.ts';
import { BlankNodeLabels, iri, literal, type Term } from '../term.ts';
import { isBlank, RDF, type Triple, XSD } from '../triple.ts';

const DIRECTION_DROPPED: Note = {
  kind: 'direction-dropped',
  text: 'the "@direction" of a value was dropped, since RDF 1.1 has no place for it',
};

interface Value {
  readonly '@value': unknown;
  readonly '@type'?: string;
  readonly '@language'?: string;
  readonly '@direction'?: string;
}

export interface Node {
  readonly '@id'?: string;
  readonly '@type'?: readonly string[];
  readonly '@graph'?: readonly Node[];
  readonly '@included'?: readonly Node[];
  readonly '@reverse'?: Properties;
}

type Member = Value | Node | { readonly '@list': readonly Member[] };
type Properties = Readonly<Record<string, readonly Member[]>>;

export class ExpandedTriples {
  readonly triples: Triple[] = [];
  readonly labels = new BlankNodeLabels();
  /** Of the language tags in the nodes that are being added. */
  spellings: ReadonlyMap<string, string> = new Map();
  /** Where those nodes begin. */
  line = 1;
  readonly #baseIri: string;
  readonly #growth: Growth;

  constructor(baseIri: string, growth: Growth) {
    this.#baseIri = baseIri;
    this.#growth = growth;
  }

  /** Adds all that a node says, and gives the node. */
  addNode(node: Node, inNamedGraph: boolean): Term {
    const subject = this.#resource(node['@id']);
    for (const type of node['@type'] ?? []) {
      this.#add(tripleOf(subject, iri(`${RDF}type`), this.#resource(type), inNamedGraph));
    }
    for (const [property, members] of Object.entries(node as Properties)) {
      if (property.startsWith('@')) continue;
      for (const member of members) this.#addValue(subject, property, member, inNamedGraph);
    }
    for (const [property, members] of Object.entries(node['@reverse'] ?? {})) {
      for (const member of members) {
        this.#add(tripleOf(this.addNode(member as Node, inNamedGraph), iri(property), subject, inNamedGraph));
      }
    }
    for (const other of node['@included'] ?? []) this.addNode(other, inNamedGraph);
    for (const other of node['@graph'] ?? []) this.addNode(other, true);
    return subject;
  }

  #add(triple: Triple): void {
    this.#growth.addTriple(triple, this.line);
    this.triples.push(triple);
  }

  #addValue(subject: Term, property: string, member: Member, inNamedGraph: boolean): void {
    const plain = tripleOf(subject, iri(property), this.#termOf(member, inNamedGraph), inNamedGraph);
    const hasDirection = '@value' in member && member['@direction'];
    const triple = hasDirection ? { ...plain, notes: [...(plain.notes ?? []), DIRECTION_DROPPED] } : plain;
    const isRounded = '@value' in member && isWhole(member['@value']) && !Number.isSafeInteger(member['@value']);
    const flaw = `a number at <${property}> has too many digits to be read exactly: write it as a string`;
    this.#add(isRounded ? { ...triple, flaw } : triple);
  }

  #termOf(member: Member, inNamedGraph: boolean): Term {
    if ('@value' in member) return this.#literal(member);
    if (!('@list' in member)) return this.addNode(member, inNamedGraph);
    let rest = iri(`${RDF}nil`);
    for (const first of member['@list'].toReversed()) {
      const cell = this.labels.node();
      this.#addValue(cell, `${RDF}first`, first, inNamedGraph);
      this.#add(tripleOf(cell, iri(`${RDF}rest`), rest, inNamedGraph));
      rest = cell;
    }
    return rest;
  }

  #literal({ '@value': value, '@type': type, '@language': language }: Value): Term {
    if (type === '@json') return literal(canonicalJson(value), { datatype: `${RDF}JSON` });
    const datatype = type && resolveIri(type, this.#baseIri);
    if (typeof value === 'string')
      return literal(value, { datatype, language: language && (this.spellings.get(language) ?? language) });
    if (typeof value !== 'number') return literal(String(value), { datatype: datatype ?? `${XSD}boolean` });
    if (isWhole(value) && datatype !== `${XSD}double`)
      return literal(String(value), { datatype: datatype ?? `${XSD}integer` });
    const double = value.toExponential().replace(/(\.\d+)?e\+?/, (_, fraction = '.0') => `${fraction}E`);
    return literal(double, { datatype: datatype ?? `${XSD}double` });
  }

  #resource(id: string | undefined): Term {
    return typeof id !== 'string' || isBlank(id)
      ? this.labels.node(id ?? undefined)
      : iri(resolveIri(id, this.#baseIri));
  }
}

/** From 10^21 on, JSON-LD takes a number for a double. */
function isWhole(value: unknown): boolean {
  return Number.isInteger(value) && Math.abs(value as number) < 1e21;
}

/** As RFC 8785 has it. */
function canonicalJson(value: unknown): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(',')}]`;
  const members = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return `{${members.map(([key, member]) => `${JSON.stringify(key)}:${canonicalJson(member)}`).join(',')}}`;
}
