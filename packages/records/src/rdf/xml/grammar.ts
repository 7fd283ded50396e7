/*
 * The grammar of RDF/XML, in which node elements and property elements alternate. It is written out here because
 * rdfxml-streaming-parser loses data without a word: text before a comment or CDATA, the attributes of a root
 * node, the escapes in an XML literal, and the end of a file that was cut short.
 *
 * `#open` is the stack of open elements, and the top of it decides what a new element is: inside a node it is a property,
 * and inside a property it is a node. A node gives its type and its attributes as triples when it opens. A property gives
 * its triple when it closes, since only then is its value known. Elements of OAI-PMH or SRU around the RDF are the envelope.
 */
import type { SaxesTagNS } from 'saxes';
import { type Growth, LONGEST_PREFIX, prefixTooLong } from '../growth.ts';
import { BrokenEntry, nestedTooDeeply } from '../parsing.ts';
import { resolveIri } from '../relative-iris.ts';
import { tripleOf } from '../spelling.ts';
import { BlankNodeLabels, iri, literal, type Term } from '../term.ts';
import { RDF, type Triple } from '../triple.ts';
import { type Element, elementOf } from './element.ts';
import { EnvelopeRecords } from './envelope.ts';
import { ENVELOPES } from './recognise.ts';
import { XmlLiteral } from './xml-literal.ts';

interface Property {
  readonly kind: 'property';
  readonly element: Element;
  readonly subject: Term;
  readonly predicate: Term;
  readonly nodes: Term[];
  readonly xml: XmlLiteral | undefined;
  text: string;
}

type Open =
  | { readonly kind: 'envelope' | 'document'; readonly element: Element }
  | { readonly kind: 'node'; readonly element: Element; readonly subject: Term; members: number }
  | Property;

const NOT_SPACE = /[^ \t\r\n]/;

/** The XML parser looks up each prefix through all open elements, so its time grows with the square of this. */
const DEEPEST = 10_000;

export class RdfXmlGrammar {
  readonly triples: Triple[] = [];
  readonly envelope = new EnvelopeRecords();
  readonly #open: Open[] = [];
  readonly #labels = new BlankNodeLabels();
  readonly #baseIri: string;
  readonly #growth: Growth;
  readonly #line: () => number;
  /** The last subject with an IRI that stood at the top of a document. */
  #topSubject: Term | undefined;

  constructor(baseIri: string, growth: Growth, line: () => number) {
    this.#baseIri = baseIri;
    this.#growth = growth;
    this.#line = line;
  }

  /** The XML literal that is being read, if one is. */
  get xmlLiteral(): XmlLiteral | undefined {
    const open = this.#open.at(-1);
    return open?.kind === 'property' ? open.xml : undefined;
  }

  openTag(tag: SaxesTagNS): void {
    if (this.#open.length + (this.xmlLiteral?.depth ?? 0) >= DEEPEST) {
      throw nestedTooDeeply('elements', DEEPEST, this.#line());
    }
    const parent = this.#open.at(-1);
    const element = elementOf(tag, parent?.element ?? { base: this.#baseIri, language: '' });
    if (element.base.length > LONGEST_PREFIX && element.base !== this.#baseIri) {
      throw prefixTooLong('the base', this.#line());
    }
    if (this.xmlLiteral) this.xmlLiteral.open(tag);
    else if (!parent || parent.kind === 'envelope') this.#open.push(this.#outermost(tag, element, parent));
    else if (parent.kind === 'node') this.#open.push(this.#property(element, parent));
    else this.#open.push(this.#node(element, parent));
  }

  text(text: string): void {
    const open = this.#open.at(-1);
    if (this.xmlLiteral) this.xmlLiteral.addText(text);
    else if (open?.kind === 'property') open.text += text;
    else if (open?.kind === 'envelope') this.envelope.text(text);
    else if (!open || !NOT_SPACE.test(text)) return;
    else if (open.kind === 'node')
      this.#reject(open.subject, iri(`${RDF}value`), text, 'text stands outside any property');
    else throw new BrokenEntry(`not valid RDF/XML: text stands outside any resource on line ${this.#line()}`);
  }

  closeTag(tag: SaxesTagNS): void {
    const open = this.xmlLiteral?.depth ? undefined : this.#open.pop();
    if (!open) this.xmlLiteral?.close(tag);
    else if (open.kind === 'property') this.#addProperty(open, this.#valueOf(open));
    else if (open.kind === 'envelope') this.#push(this.envelope.close(tag));
  }

  #outermost(tag: SaxesTagNS, element: Element, envelope: Open | undefined): Open {
    const isNode = envelope ? element.syntax.about !== undefined : !ENVELOPES.includes(tag.local);
    if (tag.local !== 'RDF' && !isNode) {
      this.envelope.open(tag, this.#line());
      return { kind: 'envelope', element };
    }
    this.#labels.startDocument();
    if (tag.local !== 'RDF') return this.#node(element);
    if (tag.uri === RDF) return { kind: 'document', element };
    throw new BrokenEntry(`not valid RDF/XML: ${tag.name} is in the namespace "${tag.uri}", but belongs in "${RDF}"`);
  }

  #node(element: Element, parent?: Open): Open {
    const { about, ID, nodeID, resource } = element.syntax;
    const reference = about ?? (ID === undefined ? undefined : `#${ID}`);
    const subject = this.#resource(element, reference);
    this.envelope.foundRdf();
    if (parent?.kind !== 'property' && reference !== undefined) this.#topSubject = subject;
    if (element.iri !== `${RDF}Description`) this.#add(subject, `${RDF}type`, iri(element.iri));
    if (resource !== undefined)
      this.#reject(subject, iri(`${RDF}resource`), resource, 'a resource is named by rdf:about, not rdf:resource');
    if ([about, ID, nodeID].filter((name) => name !== undefined).length > 1) {
      this.#reject(
        subject,
        iri(`${RDF}ID`),
        ID ?? nodeID ?? '',
        'a resource has two of rdf:about, rdf:ID and rdf:nodeID',
      );
    }
    this.#addAttributes(subject, element);
    if (parent?.kind === 'property') parent.nodes.push(subject);
    return { kind: 'node', element, subject, members: 0 };
  }

  #property(element: Element, node: Open & { kind: 'node' }): Open {
    const predicate = iri(element.iri === `${RDF}li` ? `${RDF}_${++node.members}` : element.iri);
    const { parseType = 'Collection' } = element.syntax;
    const xml = parseType === 'Collection' || parseType === 'Resource' ? undefined : new XmlLiteral();
    const property: Property = {
      kind: 'property',
      element,
      subject: node.subject,
      predicate,
      nodes: [],
      xml,
      text: '',
    };
    if (parseType !== 'Resource') return property;
    const subject = this.#labels.node();
    this.#addProperty(property, subject);
    this.#addAttributes(subject, element);
    return { kind: 'node', element, subject, members: 0 };
  }

  #valueOf({ element, subject, predicate, nodes, xml, text }: Property): Term {
    const { resource, nodeID, datatype, parseType } = element.syntax;
    const isByAttributes = resource !== undefined || nodeID !== undefined || element.properties.length > 0;
    const values = [isByAttributes, NOT_SPACE.test(text), parseType !== undefined].filter(Boolean).length;
    if (values + (parseType ? 0 : nodes.length) > 1) {
      const others = nodes.slice(isByAttributes || parseType ? 0 : 1);
      for (const node of others) this.#emit(subject, predicate, node);
      this.#reject(subject, predicate, text, 'a property holds more than one value, or both text and attributes');
    }
    if (xml) return literal(xml.text, { datatype: `${RDF}XMLLiteral` });
    if (parseType) return nodes.reduceRight((rest, first) => this.#listCell(first, rest), iri(`${RDF}nil`));
    if (isByAttributes) {
      const object = this.#resource(element, resource);
      this.#addAttributes(object, element);
      return object;
    }
    const tags =
      datatype === undefined ? { language: element.language } : { datatype: resolveIri(datatype, element.base) };
    return nodes[0] ?? literal(text, tags);
  }

  #resource({ base, syntax }: Element, reference: string | undefined): Term {
    return reference === undefined ? this.#labels.node(syntax.nodeID) : iri(resolveIri(reference, base));
  }

  #listCell(first: Term, rest: Term): Term {
    const cell = this.#labels.node();
    this.#add(cell, `${RDF}first`, first);
    this.#add(cell, `${RDF}rest`, rest);
    return cell;
  }

  /** An `rdf:ID` on a property names the statement itself. */
  #addProperty({ element, subject, predicate }: Property, object: Term): void {
    this.#emit(subject, predicate, object);
    if (element.syntax.ID === undefined) return;
    const statement = this.#resource(element, `#${element.syntax.ID}`);
    const parts = { type: iri(`${RDF}Statement`), subject, predicate, object };
    for (const [name, term] of Object.entries(parts)) this.#add(statement, RDF + name, term);
  }

  #addAttributes(subject: Term, { properties, base, language }: Element): void {
    for (const [name, value] of properties) {
      this.#add(subject, name, name === `${RDF}type` ? iri(resolveIri(value, base)) : literal(value, { language }));
    }
  }

  #add(subject: Term, predicate: string, object: Term): void {
    this.#emit(subject, iri(predicate), object);
  }

  /** The XML is sound, so only this record is lost. What did not fit goes with it, to be mended. */
  #reject(subject: Term, predicate: Term, text: string, problem: string): void {
    const flaw = `not valid RDF/XML: ${problem} on line ${this.#line()}`;
    this.#emit(subject, predicate, literal(text.trim()), flaw);
  }

  #emit(subject: Term, predicate: Term, object: Term, flaw?: string): void {
    if (this.envelope.isDeleted) return;
    const triple = tripleOf(subject, predicate, object);
    this.#growth.addTriple(triple, this.#line());
    const judged = flaw ? { ...triple, flaw } : triple;
    this.#push(subject === this.#topSubject ? this.envelope.holdOrRelease(judged) : judged);
  }

  #push(triple: Triple | undefined): void {
    if (triple) this.triples.push(triple);
  }
}
