/*
 * N-Triples and N-Quads are read a line at a time, so that a bad line hides no other.
 *
 * A usual line is read by one regular expression, and any other by a Turtle parser of its own. A line that neither can read
 * becomes a triple with a flaw, which gets its subject's record rejected. With no subject, it is a rejection by itself.
 *
 * A file of Turtle can begin just like N-Triples. At the first line that only Turtle has, `metTurtle` is set, and the
 * caller gives the rest to a Turtle parser. A line that is left open, as by a semicolon, may be Turtle or may be damaged.
 * It is taken for damaged if the next line is a whole statement.
 */
import { isUtf8 } from 'node:buffer';
import { sizeLimit } from '../../reading/limits.ts';
import type { Parsed, ReadOptions } from '../../reading/parsed.ts';
import { Growth } from '../growth.ts';
import { BrokenEntry, inPieces, shortened } from '../parsing.ts';
import { RELATIVE_IRI, resolveIri, unstatedBase } from '../relative-iris.ts';
import { tripleOf } from '../spelling.ts';
import { BlankNodeLabels, iri, literal, type Term } from '../term.ts';
import type { Triple } from '../triple.ts';
import { LABEL_PREFIX, TurtleParser } from './read.ts';
import { isStatement, LONGEST_MATCHED, signOfTurtle, USUAL_LINE } from './statement.ts';

const LINE_FEED = 0x0a;
const SUBJECT = /^\s*(<[^\x00-\x1f<>\\"\ufffd]*>|_:[\w-]+(?=\s))/;

/** Turtle with one triple a line differs from N-Triples only in that it may have relative IRIs, and in its name. */
const NAMED_AS_TURTLE = /\.(?:ttl|turtle|trig|n3)(?:\.(?:gz|bz2|xz|zst))?$/i;

interface BadLines {
  readonly line: number;
  readonly reason: string;
  readonly subject: string | undefined;
  /** What follows the subject, one character for each byte. */
  raw: string;
}

export class Lines {
  /** The next line is one that only Turtle has. */
  metTurtle = false;
  readonly #options: ReadOptions;
  readonly #labels = new BlankNodeLabels();
  readonly #growth: Growth;
  readonly #base: string;
  readonly #allowsRelativeIris: boolean;
  readonly #triples: Triple[] = [];
  readonly #unreadable: Parsed[] = [];
  #line = 1;
  #bad: BadLines | undefined;

  constructor(options: ReadOptions) {
    this.#options = options;
    this.#growth = new Growth(options.maxRecordBytes);
    this.#base = unstatedBase(options.baseIri);
    this.#allowsRelativeIris = NAMED_AS_TURTLE.test(options.name ?? options.baseIri);
  }

  /** Gives the number of bytes used. It stops after the last line feed, at Turtle, or at an open line with none after it. */
  add(bytes: Buffer, isLast: boolean): number {
    let start = 0;
    for (let end = bytes.indexOf(LINE_FEED); end >= 0; end = bytes.indexOf(LINE_FEED, start)) {
      // Files that were joined have byte order marks in the middle.
      const text = bytes.toString('utf8', start, end).replace(/^\ufeff/, '');
      const usual = text.length < LONGEST_MATCHED ? USUAL_LINE.exec(text) : null;
      const sign = usual ? undefined : this.#signOfTurtle(text);
      const next = sign === 'open' ? nextLineWithContent(bytes, end + 1) : undefined;
      this.metTurtle = sign === 'sure' || (next !== undefined && !isStatement(next));
      if (this.metTurtle || (sign === 'open' && next === undefined && !isLast)) break;
      this.#addLine(bytes.subarray(start, end), text, usual);
      this.#line += 1;
      start = end + 1;
    }
    return start;
  }

  /** Takes the start of a line that is over the size limit. Unless that is Turtle, the caller skips the rest. */
  addOverlong(pieces: readonly Uint8Array[]): void {
    const size = pieces.reduce((sum, { length }) => sum + length, 0);
    const text = Buffer.concat(pieces, Math.min(size, LONGEST_MATCHED)).toString();
    // A line feed is left only after a line that is open, and that no statement has followed.
    this.metTurtle =
      pieces.some((piece) => piece.includes(LINE_FEED)) ||
      signOfTurtle(text) === 'sure' ||
      this.#holdsSeveralTriples(text);
    if (this.metTurtle) return;
    const line = this.#line++;
    if (/^\s*#/.test(text)) return;
    this.#endBadLines();
    const reason = `line ${line} is longer than ${sizeLimit(this.#options.maxRecordBytes)}`;
    const subject = this.#subjectOf(SUBJECT.exec(text)?.[1]);
    if (subject === undefined) this.#unreadable.push({ kind: 'unreadable', reason, place: { number: line, line } });
    else this.#triples.push({ subject, predicate: '', object: '', isOverlong: true, flaw: reason });
  }

  *take(): Generator<Parsed> {
    for (const piece of inPieces(this.#triples.splice(0))) yield { ...piece, areLines: true };
    yield* this.#unreadable.splice(0);
  }

  end(): Generator<Parsed> {
    this.#endBadLines();
    return this.take();
  }

  /** A parser that begins at the next line, and knows the blank nodes so far. */
  parser(syntax: string): TurtleParser {
    return new TurtleParser(this.#options, { labels: this.#labels, growth: this.#growth, line: this.#line, syntax });
  }

  /** A long line with many triples counts as Turtle, because the Turtle parser can take it in pieces. */
  #signOfTurtle(text: string): ReturnType<typeof signOfTurtle> {
    return text.length > LONGEST_MATCHED && this.#holdsSeveralTriples(text) ? 'sure' : signOfTurtle(text);
  }

  #holdsSeveralTriples(text: string): boolean {
    try {
      return new TurtleParser(this.#options).write(text.slice(0, LONGEST_MATCHED)).length > 1;
    } catch (error) {
      if (error instanceof BrokenEntry) return false;
      throw error;
    }
  }

  #addLine(bytes: Buffer, text: string, usual: RegExpExecArray | null): void {
    const isText = !text.includes('\ufffd') || isUtf8(bytes);
    try {
      if (!isText) throw new BrokenEntry(`line ${this.#line} is not valid UTF-8: save the file as UTF-8`);
      const triples = usual ? [this.#tripleOf(usual)] : this.#parseAsTurtle(text);
      if (!this.#allowsRelativeIris && triples.some(({ notes }) => notes?.includes(RELATIVE_IRI))) {
        throw new BrokenEntry(
          `not valid N-Triples: line ${this.#line} has a relative IRI, and N-Triples has none: ` +
            'write it in full, like <https://example.org/a>, or begin the file with @base',
        );
      }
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

  #parseAsTurtle(text: string): Triple[] {
    const parser = this.parser('N-Triples');
    return [...parser.write(text), ...parser.end()];
  }

  #node(term: string): Term {
    return term.startsWith('<') ? iri(this.#resolved(term)) : this.#labels.node(LABEL_PREFIX + term.slice(2));
  }

  #resolved(term: string): string {
    return resolveIri(term.slice(1, -1), this.#base);
  }

  /** A relative IRI that is not allowed stays as it came, so that it can be mended. */
  #subjectOf(term: string | undefined): string | undefined {
    if (term === undefined) return undefined;
    const node = this.#node(term);
    const { subject, notes } = tripleOf(node, node, node);
    return !this.#allowsRelativeIris && notes?.includes(RELATIVE_IRI) ? term : subject;
  }

  /** A bad line with no subject is joined to a bad line before it, since they are mostly the halves of one line. */
  #addBadLine(bytes: Buffer, text: string, reason: string): void {
    const term = SUBJECT.exec(text)?.[1];
    if (term === undefined && this.#bad && this.#bad.raw.length + bytes.length < this.#options.maxRecordBytes) {
      this.#bad.raw += `\n${bytes.toString('latin1')}`;
      return;
    }
    this.#endBadLines();
    const raw = bytes.toString('latin1', term === undefined ? 0 : bytes.indexOf(term) + Buffer.byteLength(term));
    this.#bad = { line: this.#line, reason, subject: this.#subjectOf(term), raw };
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
function nextLineWithContent(bytes: Buffer, from: number): string | undefined {
  for (let start = from, end = bytes.indexOf(LINE_FEED, start); end >= 0; end = bytes.indexOf(LINE_FEED, start)) {
    const text = bytes.toString('utf8', start, end);
    if (/^\s*[^\s#]/.test(text)) return text;
    start = end + 1;
  }
  return undefined;
}
