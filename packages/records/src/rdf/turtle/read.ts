import { EventEmitter } from 'node:events';
import { Parser, type Token } from 'n3';
import { sizeLimit } from '../../reading/limits.ts';
import type { Parsed, ReadOptions } from '../../reading/parsed.ts';
import { BrokenEntry, parse, type TripleParser } from '../parsing.ts';
import { tripleOf } from '../spelling.ts';
import { BlankNodeLabels } from '../term.ts';
import type { Triple } from '../triple.ts';
import { lenientLexer } from './lexer.ts';
import { newTermFactory, type Quad } from './term-factory.ts';

const N_QUADS_TOKENS = new Set(['IRI', 'blank', 'literal', 'typeIRI', 'langcode', 'dircode', '.', 'comment']);

/** Sets the labels that an entry gives apart from those made up for it. */
export const LABEL_PREFIX = 'l';

/** Reads Turtle and TriG, and whatever N-Triples or N-Quads they hold. */
export function readTurtle(bytes: AsyncIterable<Uint8Array>, options: ReadOptions): AsyncIterable<Parsed> {
  return parse(bytes, 'turtle', new TurtleParser(options, new BlankNodeLabels()));
}

export class TurtleParser implements TripleParser {
  readonly #input = new EventEmitter();
  readonly #maxRecordBytes: number;
  readonly #triples: Triple[] = [];
  readonly #linesBefore: number;
  readonly #syntax: string;
  #line = 1;
  #sinceLastToken = 0;
  #couldBeNQuads = true;
  #inStatement = false;
  #inBraces = false;

  constructor({ baseIri, maxRecordBytes }: ReadOptions, labels: BlankNodeLabels, firstLine = 1, syntax = 'Turtle') {
    this.#linesBefore = firstLine - 1;
    this.#syntax = syntax;
    this.#maxRecordBytes = maxRecordBytes;
    const lexer = lenientLexer();
    const options = { baseIRI: baseIri, factory: newTermFactory(labels), blankNodePrefix: `_:${LABEL_PREFIX}`, lexer };
    const callbacks = {
      onQuad: (error: Error | null, quad: Quad | null): void => {
        if (error) throw this.#notValid(reworded(error.message));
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
      const line = this.#linesBefore + this.#line;
      throw new BrokenEntry(`a term after line ${line} has no end within ${sizeLimit(this.#maxRecordBytes)}`);
    }
    return this.#triples.splice(0);
  }

  end(): Triple[] {
    this.#input.emit('end');
    return this.#triples.splice(0);
  }

  #afterToken({ type, line }: Token): void {
    if (this.#inStatement && line !== this.#line) this.#couldBeNQuads = false;
    if (type !== 'comment') this.#inStatement = type !== '.';
    this.#line = line;
    this.#sinceLastToken = 0;
    if (type === '{' || type === '}') this.#inBraces = type === '{';
    if (!N_QUADS_TOKENS.has(type)) this.#couldBeNQuads = false;
  }

  #onQuad({ subject, predicate, object, graph }: Quad): void {
    const inNamedGraph = graph.termType !== 'DefaultGraph';
    // Otherwise a comma left out between two values would turn the second into a graph name, which is dropped.
    if (inNamedGraph && !this.#couldBeNQuads && !this.#inBraces) {
      throw this.#notValid(`expected punctuation after the value on line ${this.#line}`);
    }
    this.#triples.push(tripleOf(subject, predicate, object, inNamedGraph));
  }

  #notValid(problem: string): BrokenEntry {
    const placed = problem.replace(/\d+$/, (line) => String(this.#linesBefore + Number(line)));
    return new BrokenEntry(`not valid ${this.#syntax}: ${placed}`);
  }
}

// The parser quotes a term by its `id`, which ours lack.
function reworded(message: string): string {
  return message
    .replace('to follow "undefined"', 'after the value')
    .replace('Unexpected ""', 'a no-break or other special space stands for a plain one')
    .replace(/\beof\b/, 'the end of the file')
    .replace(/^\w/, (first) => first.toLowerCase())
    .replace(/\.$/, '');
}
