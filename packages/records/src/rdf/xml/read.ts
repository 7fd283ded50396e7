import { SaxesParser } from 'saxes';
import { sizeLimit } from '../../reading/limits.ts';
import type { Parsed, ReadOptions } from '../../reading/parsed.ts';
import { BrokenEntry, parse, type TripleParser } from '../parsing.ts';
import type { Triple } from '../triple.ts';
import { declaredEntities } from './entities.ts';
import { RdfXmlGrammar } from './grammar.ts';

/** Entities that stand for namespaces make a document two or three times as long. */
const MOST_GROWTH = 20;
const FREE_GROWTH = 1 << 20;

export function readRdfXml(bytes: AsyncIterable<Uint8Array>, options: ReadOptions): AsyncIterable<Parsed> {
  return parse(bytes, 'rdf-xml', new RdfXmlParser(options));
}

class RdfXmlParser implements TripleParser {
  readonly #xml = new SaxesParser({ xmlns: true });
  readonly #grammar: RdfXmlGrammar;
  readonly #maxRecordBytes: number;
  #started = false;
  #fromEntities = 0;
  #lastTag = { line: 1, length: 0 };

  constructor({ baseIri, maxRecordBytes }: ReadOptions) {
    const xml = this.#xml;
    const grammar = new RdfXmlGrammar(baseIri, () => xml.line);
    this.#grammar = grammar;
    this.#maxRecordBytes = maxRecordBytes;
    xml.on('doctype', (doctype) => this.#declare(declaredEntities(doctype, xml.ENTITIES)));
    xml.on('opentag', (tag) => grammar.openTag(tag));
    xml.on('text', (text) => grammar.text(text));
    xml.on('cdata', (text) => grammar.text(text));
    xml.on('comment', (comment) => grammar.xmlLiteral?.addComment(comment));
    xml.on('closetag', (tag) => {
      grammar.closeTag(tag);
      if (!grammar.xmlLiteral) this.#lastTag = { line: xml.line, length: this.#length };
    });
    xml.on('error', ({ message }) => {
      const problem = message.replace(/^[\d:]+ |\.$/g, '');
      throw new BrokenEntry(`not well-formed XML: ${problem} on line ${xml.line}`);
    });
  }

  get unreadable(): Parsed[] {
    return this.#grammar.envelope.unreadable;
  }

  write(text: string): Triple[] {
    // Scripts often write a blank line before the declaration, where XML allows none.
    const content = this.#started ? text : text.trimStart();
    this.#started ||= content !== '';
    this.#xml.write(content);
    if (this.#length - this.#lastTag.length > this.#maxRecordBytes) {
      throw new BrokenEntry(
        `a value after line ${this.#lastTag.line} has no end within ${sizeLimit(this.#maxRecordBytes)}`,
      );
    }
    return this.#grammar.triples.splice(0);
  }

  end(): Triple[] {
    this.#xml.close();
    return this.#grammar.triples.splice(0);
  }

  get #length(): number {
    return this.#xml.position + this.#fromEntities;
  }

  #declare(entities: ReadonlyMap<string, string>): void {
    for (const [name, text] of entities) {
      Object.defineProperty(this.#xml.ENTITIES, name, { get: () => this.#counted(text) });
    }
  }

  #counted(text: string): string {
    this.#fromEntities += text.length;
    if (this.#fromEntities <= FREE_GROWTH + MOST_GROWTH * this.#xml.position) return text;
    throw new BrokenEntry(`the entities of its DOCTYPE make it more than ${MOST_GROWTH} times as long`);
  }
}
