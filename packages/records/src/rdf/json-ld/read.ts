import jsonld from 'jsonld';
import type { Parsed, ReadOptions } from '../../reading/parsed.ts';
import { BrokenEntry, parse, type TripleParser } from '../parsing.ts';
import type { Triple } from '../triple.ts';
import { loadContext } from './contexts.ts';
import { ExpandedTriples, type Node } from './expanded.ts';
import { type Piece, Splitter } from './splitter.ts';

export function readJsonLd(bytes: AsyncIterable<Uint8Array>, options: ReadOptions): AsyncIterable<Parsed> {
  return parse(bytes, 'json-ld', new JsonLdParser(options));
}

class JsonLdParser implements TripleParser {
  readonly #options: ReadOptions;
  readonly #splitter: Splitter;
  readonly #expanded: ExpandedTriples;

  constructor(options: ReadOptions) {
    this.#options = options;
    this.#splitter = new Splitter(options.maxRecordBytes);
    this.#expanded = new ExpandedTriples(options.baseIri);
  }

  async write(text: string): Promise<Triple[]> {
    for (const piece of this.#splitter.write(text)) await this.#add(piece);
    return this.#expanded.triples.splice(0);
  }

  end(): Triple[] {
    this.#splitter.end();
    return [];
  }

  async #add({ json, line, startsDocument, inNamedGraph }: Piece): Promise<void> {
    if (startsDocument) this.#expanded.labels.startDocument();
    try {
      // With a base, the processor would take an IRI that holds a space for a relative one.
      const nodes = await jsonld.expand(json, { base: null, documentLoader: (url) => loadContext(url, this.#options) });
      for (const node of nodes) this.#expanded.addNode(node as Node, inNamedGraph);
    } catch (error) {
      const { message, details } = error as Error & { details?: { cause?: unknown } };
      if (details?.cause instanceof BrokenEntry) throw details.cause;
      const problem =
        error instanceof RangeError ? 'it is nested too deeply' : message.replace(/^Invalid JSON-LD syntax; |\.$/g, '');
      throw new BrokenEntry(`not valid JSON-LD: ${problem}, in an object from line ${line} on`);
    }
  }
}
