import { isUtf8 } from 'node:buffer';
import type { Parsed, ReadOptions } from '../../reading/parsed.ts';
import { BrokenEntry, inPieces, shortened } from '../parsing.ts';
import { resolveIri } from '../resolve-iri.ts';
import { tripleOf } from '../spelling.ts';
import { BlankNodeLabels, iri, literal, type Term } from '../term.ts';
import type { Triple } from '../triple.ts';
import { LABEL_PREFIX, TurtleParser } from './read.ts';
import { isStatement, LONGEST_MATCHED, PLAIN_STATEMENT, signOfTurtle } from './statement.ts';

const LINE_FEED = 0x0a;
const SUBJECT = /^\s*(<[^\x00-\x1f<>\\"\ufffd]*>|_:[\w-]+(?=\s))/;

interface BadLines {
  readonly line: number;
  readonly reason: string;
  readonly subject: string | undefined;
  /** What follows the subject, one character for each byte. */
  raw: string;
}

/** Parses lines of N-Triples or N-Quads, each alone. */
export class Lines {
  /** The next line is one that only Turtle has. */
  metTurtle = false;
  readonly #options: ReadOptions;
  readonly #labels = new BlankNodeLabels();
  readonly #triples: Triple[] = [];
  readonly #unreadable: Parsed[] = [];
  #line = 1;
  #bad: BadLines | undefined;

  constructor(options: ReadOptions) {
    this.#options = options;
  }

  /** Tells how far it came: to the last line feed, to Turtle, or to a line that the next must decide. */
  add(bytes: Buffer, isLast: boolean): number {
    let start = 0;
    for (let end = bytes.indexOf(LINE_FEED); end >= 0; end = bytes.indexOf(LINE_FEED, start)) {
      // Files that were joined have byte order marks in the middle.
      const text = bytes.toString('utf8', start, end).replace(/^\ufeff/, '');
      const plain = text.length < LONGEST_MATCHED ? PLAIN_STATEMENT.exec(text) : null;
      const sign = plain ? undefined : signOfTurtle(text);
      const next = sign === 'open' ? nextContent(bytes, end + 1) : undefined;
      this.metTurtle = sign === 'sure' || (next !== undefined && !isStatement(next));
      if (this.metTurtle || (sign === 'open' && next === undefined && !isLast)) break;
      this.#addLine(bytes.subarray(start, end), text, plain);
      this.#line += 1;
      start = end + 1;
    }
    return start;
  }

  *take(): Generator<Parsed> {
    yield* inPieces(this.#triples.splice(0));
    yield* this.#unreadable.splice(0);
  }

  end(): Generator<Parsed> {
    this.#endBadLines();
    return this.take();
  }

  /** One that begins at the next line, and knows the blank nodes so far. */
  parser(syntax: string): TurtleParser {
    return new TurtleParser(this.#options, this.#labels, this.#line, syntax);
  }

  #addLine(bytes: Buffer, text: string, plain: RegExpExecArray | null): void {
    const isText = !text.includes('\ufffd') || isUtf8(bytes);
    try {
      if (!isText) throw new BrokenEntry(`line ${this.#line} is not valid UTF-8: save the file as UTF-8`);
      const triples = plain ? [this.#tripleOf(plain)] : this.#parsed(text);
      this.#endBadLines();
      for (const triple of triples) this.#triples.push(triple);
    } catch (error) {
      if (!(error instanceof BrokenEntry)) throw error;
      this.#addBadLine(bytes, text, shortened(error.message));
    }
  }

  #tripleOf([, subject = '', predicate = '', object, text = '', language, datatype, graph]: RegExpExecArray): Triple {
    const value = object
      ? this.#node(object)
      : literal(JSON.parse(text), { language, datatype: datatype && this.#resolved(datatype) });
    return tripleOf(this.#node(subject), this.#node(predicate), value, graph !== undefined);
  }

  #parsed(text: string): Triple[] {
    const parser = this.parser('N-Triples');
    return [...parser.write(text), ...parser.end()];
  }

  #node(term: string): Term {
    return term.startsWith('<') ? iri(this.#resolved(term)) : this.#labels.node(LABEL_PREFIX + term.slice(2));
  }

  #resolved(term: string): string {
    return resolveIri(term.slice(1, -1), this.#options.baseIri);
  }

  /** One with no subject goes with a bad line before it, as the two are mostly halves of one. */
  #addBadLine(bytes: Buffer, text: string, reason: string): void {
    const term = SUBJECT.exec(text)?.[1];
    if (term === undefined && this.#bad && this.#bad.raw.length + bytes.length < this.#options.maxRecordBytes) {
      this.#bad.raw += `\n${bytes.toString('latin1')}`;
      return;
    }
    this.#endBadLines();
    const node = term === undefined ? undefined : this.#node(term);
    const raw = bytes.toString('latin1', term === undefined ? 0 : bytes.indexOf(term) + Buffer.byteLength(term));
    this.#bad = { line: this.#line, reason, subject: node && tripleOf(node, node, node).subject, raw };
  }

  #endBadLines(): void {
    if (!this.#bad) return;
    const { line, reason, subject, raw } = this.#bad;
    this.#bad = undefined;
    if (subject === undefined) {
      const original = { syntax: 'turtle', bytes: Buffer.from(raw, 'latin1') } as const;
      this.#unreadable.push({ kind: 'unreadable', reason, place: { number: line, line }, original });
    } else this.#triples.push({ subject, predicate: '', object: '', unparsed: raw, flaw: reason });
  }
}

/** The first whole line from `from` on that is neither blank nor a comment. */
function nextContent(bytes: Buffer, from: number): string | undefined {
  for (let start = from, end = bytes.indexOf(LINE_FEED, start); end >= 0; end = bytes.indexOf(LINE_FEED, start)) {
    const text = bytes.toString('utf8', start, end);
    if (/^\s*[^\s#]/.test(text)) return text;
    start = end + 1;
  }
  return undefined;
}
