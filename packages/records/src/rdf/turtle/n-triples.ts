import { isUtf8 } from 'node:buffer';
import type { Parsed, ReadOptions } from '../../reading/parsed.ts';
import { utf8Of } from '../../reading/text.ts';
import { BrokenEntry, inPieces, parse, shortened } from '../parsing.ts';
import { resolveIri } from '../resolve-iri.ts';
import { tripleOf } from '../spelling.ts';
import { BlankNodeLabels, iri, literal, type Term } from '../term.ts';
import type { Triple } from '../triple.ts';
import { LABEL_PREFIX, TurtleParser } from './read.ts';
import { LONGEST_MATCHED, PLAIN_STATEMENT, showsTurtle } from './statement.ts';

const LINE_FEED = 0x0a;
const SUBJECT = /^\s*(<[^\x00-\x1f<>\\"\ufffd]*>|_:[\w-]+(?=\s))/;

/**
 * Reads N-Triples and N-Quads, in which a bad line hides no other. It costs the record of its subject.
 * Where the entry turns out to go on as Turtle, so does the reading.
 */
export async function* readNTriples(source: AsyncIterable<Uint8Array>, options: ReadOptions): AsyncGenerator<Parsed> {
  const lines = new Lines(options);
  const pieces = utf8Of(source);
  let unfinished: Uint8Array[] = [];
  let size = 0;
  for await (const piece of pieces) {
    unfinished.push(piece);
    size += piece.length;
    if (!piece.includes(LINE_FEED) && size <= options.maxRecordBytes) continue;
    const bytes = Buffer.concat(unfinished);
    const rest = bytes.subarray(lines.add(bytes));
    yield* lines.take();
    if (rest.includes(LINE_FEED) || rest.length > options.maxRecordBytes) return yield* lines.asTurtle(rest, pieces);
    [unfinished, size] = [[rest], rest.length];
  }
  const last = Buffer.concat([...unfinished, Buffer.of(LINE_FEED)]);
  yield* lines.asTurtle(last.subarray(lines.add(last)), pieces);
}

interface BadLines {
  readonly line: number;
  readonly reason: string;
  readonly subject: string | undefined;
  /** What follows the subject, one character for each byte. */
  raw: string;
}

class Lines {
  readonly #options: ReadOptions;
  readonly #labels = new BlankNodeLabels();
  readonly #triples: Triple[] = [];
  readonly #unreadable: Parsed[] = [];
  #line = 1;
  #bad: BadLines | undefined;

  constructor(options: ReadOptions) {
    this.#options = options;
  }

  /** Tells how far it came: to the last line feed, or to a line that only Turtle has. */
  add(bytes: Buffer): number {
    let start = 0;
    for (let end = bytes.indexOf(LINE_FEED); end >= 0; end = bytes.indexOf(LINE_FEED, start)) {
      if (!this.#addLine(bytes.subarray(start, end))) break;
      this.#line += 1;
      start = end + 1;
    }
    return start;
  }

  *take(): Generator<Parsed> {
    yield* inPieces(this.#triples.splice(0));
    yield* this.#unreadable.splice(0);
  }

  async *asTurtle(first: Uint8Array, others: AsyncIterable<Uint8Array>): AsyncGenerator<Parsed> {
    this.#endBadLines();
    yield* this.take();
    if (first.length === 0) return;
    async function* rest(): AsyncGenerator<Uint8Array> {
      yield first;
      yield* others;
    }
    yield* parse(rest(), 'turtle', new TurtleParser(this.#options, this.#labels, this.#line));
  }

  #addLine(bytes: Buffer): boolean {
    // Files that were joined have byte order marks in the middle.
    const text = bytes.toString().replace(/^\ufeff/, '');
    const isText = !text.includes('\ufffd') || isUtf8(bytes);
    const plain = isText && text.length < LONGEST_MATCHED ? PLAIN_STATEMENT.exec(text) : null;
    if (!plain && showsTurtle(text)) return false;
    try {
      if (!isText) throw new BrokenEntry(`line ${this.#line} is not valid UTF-8: save the file as UTF-8`);
      const triples = plain ? [this.#tripleOf(plain)] : this.#parsed(text);
      this.#endBadLines();
      for (const triple of triples) this.#triples.push(triple);
    } catch (error) {
      if (!(error instanceof BrokenEntry)) throw error;
      this.#addBadLine(bytes, text, shortened(error.message));
    }
    return true;
  }

  #tripleOf([, subject = '', predicate = '', object, text = '', language, datatype, graph]: RegExpExecArray): Triple {
    const value = object
      ? this.#node(object)
      : literal(JSON.parse(text), { language, datatype: datatype && this.#resolved(datatype) });
    return tripleOf(this.#node(subject), this.#node(predicate), value, graph !== undefined);
  }

  #parsed(text: string): Triple[] {
    const parser = new TurtleParser(this.#options, this.#labels, this.#line, 'N-Triples');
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
