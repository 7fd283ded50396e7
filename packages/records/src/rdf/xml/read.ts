import { type SaxesAttributeNSIncomplete, SaxesParser } from 'saxes';
import { sizeLimit } from '../../reading/limits.ts';
import type { Parsed, ReadOptions } from '../../reading/parsed.ts';
import { Growth, LONGEST_PREFIX, prefixTooLong } from '../growth.ts';
import { BrokenEntry, parse, type TripleParser } from '../parsing.ts';
import { unstatedBase } from '../relative-iris.ts';
import type { Triple } from '../triple.ts';
import { declaredEntities } from './entities.ts';
import { RdfXmlGrammar } from './grammar.ts';

/** Entities that stand for namespaces make a document two or three times as long. */
const MOST_GROWTH = 20;
const FREE_GROWTH = 1 << 20;

/** The XML parser holds the attributes of all open elements, at several hundred bytes each. */
const MOST_ATTRIBUTES = 20_000;

export function readRdfXml(bytes: AsyncIterable<Uint8Array>, options: ReadOptions): AsyncIterable<Parsed> {
  return parse(bytes, 'rdf-xml', new RdfXmlParser(options));
}

class RdfXmlParser implements TripleParser {
  readonly #xml = new SaxesParser({ xmlns: true });
  readonly #grammar: RdfXmlGrammar;
  readonly #maxRecordBytes: number;
  readonly #growth: Growth;
  /** For each open element, how many attributes it has together with the elements around it. */
  readonly #openAttributes: number[] = [];
  #attributes = 0;
  #started = false;
  #fromEntities = 0;
  #lastTag = { line: 1, length: 0 };

  constructor({ baseIri, maxRecordBytes }: ReadOptions) {
    const xml = this.#xml;
    this.#growth = new Growth(maxRecordBytes);
    const grammar = new RdfXmlGrammar(unstatedBase(baseIri), this.#growth, () => xml.line);
    this.#grammar = grammar;
    this.#maxRecordBytes = maxRecordBytes;
    xml.on('doctype', (doctype) => this.#declareEntities(declaredEntities(doctype, xml.ENTITIES)));
    xml.on('attribute', (attribute) => this.#checkAttribute(attribute));
    xml.on('opentag', (tag) => {
      this.#openAttributes.push(this.#attributes);
      grammar.openTag(tag);
      // An XML literal declares a namespace anew on each element that uses it.
      if (grammar.xmlLiteral) this.#checkValue(grammar.xmlLiteral.text.length);
    });
    xml.on('text', (text) => grammar.text(text));
    xml.on('cdata', (text) => grammar.text(text));
    xml.on('comment', (comment) => grammar.xmlLiteral?.addComment(comment));
    xml.on('closetag', (tag) => {
      this.#openAttributes.pop();
      this.#attributes = this.#openAttributes.at(-1) ?? 0;
      grammar.closeTag(tag);
      if (!grammar.xmlLiteral) this.#lastTag = { line: xml.line, length: this.#length };
    });
    xml.on('error', ({ message }) => {
      const problem = message.replace(/^[\d:]+ |\.$/g, '');
      throw new BrokenEntry(`not well-formed XML: ${problem} on line ${xml.line}`);
    });
  }

  get withoutTriples(): Parsed[] {
    return this.#grammar.envelope.withoutTriples;
  }

  write(text: string): Triple[] {
    // Scripts often write a blank line before the declaration, where XML allows none.
    const content = this.#started ? text : text.trimStart();
    this.#started ||= content !== '';
    this.#growth.addText(content.length);
    this.#xml.write(content);
    this.#checkValue(this.#length - this.#lastTag.length);
    return this.#grammar.triples.splice(0);
  }

  end(): Triple[] {
    this.#xml.close();
    return this.#grammar.triples.splice(0);
  }

  get #length(): number {
    return this.#xml.position + this.#fromEntities;
  }

  #checkValue(length: number): void {
    if (length <= this.#maxRecordBytes) return;
    const limit = sizeLimit(this.#maxRecordBytes);
    throw new BrokenEntry(`a value after line ${this.#lastTag.line} has no end within ${limit}`);
  }

  #checkAttribute({ name, prefix, value }: SaxesAttributeNSIncomplete): void {
    const { line } = this.#xml;
    if (value.length > LONGEST_PREFIX && (prefix || name) === 'xmlns') throw prefixTooLong('a namespace', line);
    if (++this.#attributes <= MOST_ATTRIBUTES) return;
    const most = MOST_ATTRIBUTES.toLocaleString('en');
    throw new BrokenEntry(`an element on line ${line}, with those around it, has more than ${most} attributes`);
  }

  #declareEntities(entities: ReadonlyMap<string, string>): void {
    for (const [name, text] of entities) {
      Object.defineProperty(this.#xml.ENTITIES, name, { get: () => this.#countEntityUse(text) });
    }
  }

  #countEntityUse(text: string): string {
    this.#fromEntities += text.length;
    if (this.#fromEntities <= FREE_GROWTH + MOST_GROWTH * this.#xml.position) return text;
    throw new BrokenEntry(`the entities of its DOCTYPE make it more than ${MOST_GROWTH} times as long`);
  }
}
