/*
 * Two readers take turns at a text of Turtle. N3.js begins, and is given the text up to the next line that ends with a dot.
 * Whenever it has just finished a statement, `PlainStatements` reads on for as long as it can. So N3.js sees every
 * directive, everything unusual and every error, and is only told how many lines it has missed.
 */
import { EventEmitter } from 'node:events';
import { Parser, type Token } from 'n3';
import { sizeLimit } from '../../reading/limits.ts';
import type { Parsed, ReadOptions } from '../../reading/parsed.ts';
import { Growth, LONGEST_PREFIX, prefixTooLong } from '../growth.ts';
import { BrokenEntry, nestedTooDeeply, parse, type TripleParser } from '../parsing.ts';
import { unstatedBase } from '../relative-iris.ts';
import { tripleOf } from '../spelling.ts';
import { BlankNodeLabels } from '../term.ts';
import type { Triple } from '../triple.ts';
import { LenientLexer } from './lexer.ts';
import { PlainStatements } from './plain-statements.ts';
import { newTermFactory, type Quad } from './term-factory.ts';

const N_QUADS_TOKENS = new Set(['IRI', 'blank', 'literal', 'typeIRI', 'langcode', 'dircode', '.', 'comment']);
const OPENING_TOKENS = new Set(['(', '[', '<<', '<<(', '{|']);
const CLOSING_TOKENS = new Set([')', ']', '>>', ')>>', '|}']);
const LINE_ENDING_IN_DOT = /\.[ \t]*\r?\n/g;

/** The parser holds a few hundred bytes for each open bracket. */
const DEEPEST = 100_000;

/** What a parser takes over from the lines of its entry that were read before it. */
interface EarlierLines {
  readonly labels?: BlankNodeLabels;
  readonly growth?: Growth;
  readonly line?: number;
  readonly syntax?: string;
}

/** Keeps the labels in an entry from clashing with the labels that are made up for its other blank nodes. */
export const LABEL_PREFIX = 'l';

/** Reads Turtle and TriG, and whatever N-Triples or N-Quads they hold. */
export function readTurtle(bytes: AsyncIterable<Uint8Array>, options: ReadOptions): AsyncIterable<Parsed> {
  return parse(bytes, 'turtle', new TurtleParser(options));
}

export class TurtleParser implements TripleParser {
  readonly #input = new EventEmitter();
  readonly #lexer = new LenientLexer();
  readonly #plain: PlainStatements;
  readonly #maxRecordBytes: number;
  readonly #triples: Triple[] = [];
  readonly #linesBefore: number;
  readonly #syntax: string;
  readonly #growth: Growth;
  #line = 1;
  #lastToken = '';
  #depth = 0;
  #expectsBase = false;
  #sinceLastToken = 0;
  #couldBeNQuads = true;
  #inStatement = false;
  #inBraces = false;

  constructor({ baseIri, maxRecordBytes }: ReadOptions, earlier: EarlierLines = {}) {
    const {
      labels = new BlankNodeLabels(),
      growth = new Growth(maxRecordBytes),
      line = 1,
      syntax = 'Turtle',
    } = earlier;
    this.#linesBefore = line - 1;
    this.#syntax = syntax;
    this.#growth = growth;
    this.#plain = new PlainStatements(growth);
    this.#maxRecordBytes = maxRecordBytes;
    const options = {
      baseIRI: unstatedBase(baseIri),
      factory: newTermFactory(labels),
      blankNodePrefix: `_:${LABEL_PREFIX}`,
      lexer: this.#lexer.n3,
    };
    // N3.js tells the base only through this private member, so package.json names an exact version.
    const parser = new Parser(options) as Parser & { readonly _base: string };
    const callbacks = {
      onQuad: (error: Error | null, quad: Quad | null): void => {
        if (error) throw this.#notValid(reworded(error.message));
        if (quad) this.#onQuad(quad);
      },
      onPrefix: (prefix: string, { value }: { value: string }): void => {
        this.#checkPrefix('the IRI of a prefix', value);
        this.#plain.setPrefix(prefix, value);
      },
      onTokenEnd: (token: Token): void => {
        if (this.#expectsBase && token.type === 'IRI') this.#checkPrefix('the base', parser._base);
        this.#afterToken(token);
      },
    };
    // The package's types are older than these callbacks.
    parser.parse(this.#input as never, callbacks as never);
  }

  write(text: string): Triple[] {
    this.#growth.addText(text.length);
    for (let start = 0; start < text.length; ) {
      if (this.#isBetweenStatements) start = this.#readPlainStatements(text, start);
      LINE_ENDING_IN_DOT.lastIndex = start;
      const end = LINE_ENDING_IN_DOT.test(text) ? LINE_ENDING_IN_DOT.lastIndex : text.length;
      this.#sinceLastToken += end - start;
      this.#input.emit('data', text.slice(start, end));
      start = end;
    }
    // The parser looks again at an unfinished term only when that has doubled.
    if (this.#sinceLastToken > 2 * this.#maxRecordBytes) {
      throw new BrokenEntry(
        `a term after line ${this.#lineInEntry} has no end within ${sizeLimit(this.#maxRecordBytes)}`,
      );
    }
    return this.#triples.splice(0);
  }

  end(): Triple[] {
    this.#input.emit('end');
    return this.#triples.splice(0);
  }

  get #lineInEntry(): number {
    return this.#linesBefore + this.#line;
  }

  /** Text that could still be N-Quads stays with N3.js, since its tokens tell whether a graph name is allowed. */
  get #isBetweenStatements(): boolean {
    const isAtTop = this.#depth === 0 && !this.#inBraces;
    return this.#lastToken === '.' && isAtTop && this.#lexer.hasUsedAllText && !this.#couldBeNQuads;
  }

  #readPlainStatements(text: string, start: number): number {
    const end = this.#plain.read(text, start, this.#triples);
    if (end > start) [this.#line, this.#sinceLastToken] = [this.#lexer.skip(text.slice(start, end)), 0];
    return end;
  }

  #checkPrefix(what: string, iri: string): void {
    if (iri.length > LONGEST_PREFIX) throw prefixTooLong(what, this.#lineInEntry);
  }

  #afterToken({ type, line }: Token): void {
    if (this.#inStatement && line !== this.#line) this.#couldBeNQuads = false;
    if (type !== 'comment') this.#inStatement = type !== '.';
    this.#line = line;
    this.#lastToken = type;
    this.#sinceLastToken = 0;
    if (type === '{' || type === '}') this.#inBraces = type === '{';
    if (type !== 'comment') this.#expectsBase = type === '@base' || type === 'BASE';
    if (N_QUADS_TOKENS.has(type)) return;
    this.#couldBeNQuads = false;
    if (CLOSING_TOKENS.has(type)) this.#depth -= 1;
    else if (OPENING_TOKENS.has(type) && ++this.#depth > DEEPEST) {
      throw nestedTooDeeply('brackets', DEEPEST, this.#lineInEntry);
    }
  }

  #onQuad({ subject, predicate, object, graph }: Quad): void {
    const inNamedGraph = graph.termType !== 'DefaultGraph';
    // Otherwise a comma left out between two values would turn the second into a graph name, which is dropped.
    if (inNamedGraph && !this.#couldBeNQuads && !this.#inBraces) {
      throw this.#notValid(`expected punctuation after the value on line ${this.#line}`);
    }
    const triple = tripleOf(subject, predicate, object, inNamedGraph);
    this.#growth.addTriple(triple, this.#lineInEntry);
    this.#triples.push(triple);
  }

  #notValid(problem: string): BrokenEntry {
    const placed = problem.replace(/\d+$/, (line) => String(this.#linesBefore + Number(line)));
    return new BrokenEntry(`not valid ${this.#syntax}: ${placed}`);
  }
}

/** Puts a message of N3.js in plain words. It quotes a term by its `id`, which our terms lack. */
function reworded(message: string): string {
  return message
    .replace('to follow "undefined"', 'after the value')
    .replace('Unexpected ""', 'a no-break or other special space stands for a plain one')
    .replace(/\beof\b/, 'the end of the file')
    .replace(/^\w/, (first) => first.toLowerCase())
    .replace(/\.$/, '');
}
