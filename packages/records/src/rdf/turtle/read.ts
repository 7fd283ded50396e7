import { EventEmitter } from 'node:events';
import { Lexer, Parser, type Token } from 'n3';
import type { Parsed, ReadOptions } from '../../reading/parsed.ts';
import { BrokenEntry, parse, sizeLimit, type TripleParser } from '../parsing.ts';
import { tripleOf } from '../spelling.ts';
import type { Triple } from '../triple.ts';
import { newTermFactory, type Quad } from './term-factory.ts';

const N_QUADS_TOKENS = new Set(['IRI', 'blank', 'literal', 'typeIRI', 'langcode', 'dircode', '.', 'comment']);

/** Also takes a space, a bar and the like, as real dumps hold them. They are escaped later, with a note. */
const LENIENT_IRI = /<([^\x00-\x1f<>\\"]*)>[ \t]*/y;

/** Reads Turtle, TriG, N-Triples and N-Quads. Their first lines can be alike, so one parser takes them all. */
export function readTurtle(bytes: AsyncIterable<Uint8Array>, options: ReadOptions): AsyncIterable<Parsed> {
  return parse(bytes, 'turtle', new TurtleParser(options));
}

class TurtleParser implements TripleParser {
  readonly #input = new EventEmitter();
  readonly #maxRecordBytes: number;
  readonly #triples: Triple[] = [];
  #line = 1;
  #sinceLastToken = 0;
  #couldBeNQuads = true;
  #inBraces = false;

  constructor({ baseIri, maxRecordBytes }: ReadOptions) {
    this.#maxRecordBytes = maxRecordBytes;
    const lexer = Object.assign(new Lexer({ n3: false, comments: true }), { _unescapedIri: LENIENT_IRI });
    const options = { baseIRI: baseIri, factory: newTermFactory(), blankNodePrefix: '_:l', lexer };
    const callbacks = {
      onQuad: (error: Error | null, quad: Quad | null): void => {
        if (error) throw notTurtle(reworded(error.message));
        if (quad) this.#onQuad(quad);
      },
      onTokenEnd: (token: Token): void => this.#afterToken(token),
    };
    // The package's types are older than these callbacks.
    new Parser(options).parse(this.#input as never, callbacks as never);
  }

  write(text: string): Triple[] {
    this.#sinceLastToken += text.length;
    this.#input.emit('data', text);
    // The parser looks again at an unfinished term only when that has doubled.
    if (this.#sinceLastToken > 2 * this.#maxRecordBytes) {
      throw new BrokenEntry(`a term after line ${this.#line} has no end within ${sizeLimit(this.#maxRecordBytes)}`);
    }
    return this.#triples.splice(0);
  }

  end(): Triple[] {
    this.#input.emit('end');
    return this.#triples.splice(0);
  }

  #afterToken({ type, line }: Token): void {
    this.#line = line;
    this.#sinceLastToken = 0;
    if (type === '{' || type === '}') this.#inBraces = type === '{';
    if (!N_QUADS_TOKENS.has(type)) this.#couldBeNQuads = false;
  }

  #onQuad({ subject, predicate, object, graph }: Quad): void {
    const inNamedGraph = graph.termType !== 'DefaultGraph';
    // Otherwise a comma left out between two values would turn the second into a graph name, which is dropped.
    if (inNamedGraph && !this.#couldBeNQuads && !this.#inBraces) {
      throw notTurtle(`expected punctuation after the value on line ${this.#line}`);
    }
    this.#triples.push(tripleOf(subject, predicate, object, inNamedGraph));
  }
}

function notTurtle(problem: string): BrokenEntry {
  return new BrokenEntry(`not valid Turtle: ${problem}`);
}

// The parser quotes a term by its `id`, which ours lack.
function reworded(message: string): string {
  return message
    .replace('to follow "undefined"', 'after the value')
    .replace(/\beof\b/, 'the end of the file')
    .replace(/^\w/, (first) => first.toLowerCase())
    .replace(/\.$/, '');
}
