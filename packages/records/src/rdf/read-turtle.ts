import { EventEmitter } from 'node:events';
import { formatBytes } from '@accession/config';
import type * as RDF from '@rdfjs/types';
import { Parser, type Token } from 'n3';
import type { Parsed, ReadOptions } from '../reading/parsed.ts';
import { textOf } from '../reading/text.ts';
import { newTermFactory, tripleOf } from './terms.ts';
import type { Triple } from './triple.ts';

const N_QUADS_TOKENS = new Set(['IRI', 'blank', 'literal', 'typeIRI', 'langcode', 'dircode', '.']);

/** Reads Turtle, TriG, N-Triples and N-Quads. Their first lines can be alike, so one parser takes them all. */
export async function* readTurtle(bytes: AsyncIterable<Uint8Array>, options: ReadOptions): AsyncGenerator<Parsed> {
  const parser = new TurtleParser(options);
  for await (const text of textOf(bytes)) {
    const parsed = parser.write(text);
    yield parsed;
    if (parsed.kind === 'broken') return;
  }
  yield parser.end();
}

class TurtleParser {
  readonly #input = new EventEmitter();
  readonly #maxRecordBytes: number;
  #triples: Triple[] = [];
  #error: string | undefined;
  #line = 1;
  #sinceLastToken = 0;
  #couldBeNQuads = true;
  #inBraces = false;

  constructor({ baseIri, maxRecordBytes }: ReadOptions) {
    this.#maxRecordBytes = maxRecordBytes;
    const parser = new Parser({ baseIRI: baseIri, factory: newTermFactory(), blankNodePrefix: '_:l' });
    const callbacks = {
      onQuad: (error: Error | null, quad: RDF.Quad | null): void => {
        if (error) this.#error ??= shortened(error.message);
        else if (quad) this.#onQuad(quad);
      },
      onTokenEnd: (token: Token): void => this.#afterToken(token),
      onComment: (): void => {},
    };
    // The package's types are older than these callbacks.
    parser.parse(this.#input as never, callbacks as never);
  }

  write(text: string): Parsed {
    this.#sinceLastToken += text.length;
    this.#input.emit('data', text);
    // The parser looks again at an unfinished term only when it has doubled.
    if (this.#sinceLastToken > 2 * this.#maxRecordBytes) {
      const limit = `MAX_RECORD_BYTES (${formatBytes(this.#maxRecordBytes)})`;
      this.#error ??= `a term after line ${this.#line} has no end within ${limit}`;
    }
    return this.#take();
  }

  end(): Parsed {
    this.#input.emit('end');
    return this.#take();
  }

  #afterToken({ type, line }: Token): void {
    this.#line = line;
    this.#sinceLastToken = 0;
    if (type === '{' || type === '}') this.#inBraces = type === '{';
    if (type !== 'comment' && !N_QUADS_TOKENS.has(type)) this.#couldBeNQuads = false;
  }

  #onQuad(quad: RDF.Quad): void {
    // Otherwise a comma left out between two values would turn the second into a graph name, which is dropped.
    if (quad.graph.termType !== 'DefaultGraph' && !this.#couldBeNQuads && !this.#inBraces) {
      this.#error ??= `expected a comma, a semicolon or a full stop after the value on line ${this.#line}`;
    }
    this.#triples.push(tripleOf(quad));
  }

  #take(): Parsed {
    if (this.#error) return { kind: 'broken', syntax: 'turtle', reason: `not valid Turtle: ${this.#error}` };
    return { kind: 'triples', triples: this.#triples.splice(0) };
  }
}

/** The parser quotes the whole of what it did not expect. */
function shortened(message: string): string {
  const text = message.length > 200 ? `${message.slice(0, 140)}…${message.slice(-40)}` : message;
  return text.replace(/^\w/, (first) => first.toLowerCase()).replace(/\.$/, '');
}
