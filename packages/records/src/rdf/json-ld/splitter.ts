import { JsonScanner } from '../../reading/json-scanner.ts';
import { mostParts, sizeLimit, tooMany } from '../../reading/limits.ts';
import { BrokenEntry, nestedTooDeeply } from '../parsing.ts';

type JsonObject = Record<string, unknown>;

/** Some of an entry, which a JSON-LD processor can expand without the rest. */
export interface Piece {
  readonly json: JsonObject;
  /** Of the text that it comes from. */
  readonly length: number;
  readonly line: number;
  /** It begins a JSON document. An entry of JSON Lines has many. */
  readonly startsDocument: boolean;
  readonly inNamedGraph: boolean;
  /** It is one object, and somewhere in it a key stood twice. */
  readonly repeatsKey: boolean;
}

interface Source {
  text: string;
  values: number;
  keys: number;
  readonly line: number;
}

export const BATCH_LENGTH = 65_536;
/** The processor recurses, and fills the stack at under twice this. */
const DEEPEST = 500;
const KEY_LENGTH = 100;
const GRAPH_KEY = /[{,]\s*"@graph"\s*:\s*\[$/;

/**
 * Cuts JSON-LD into pieces as it comes: the objects at the top or in a top array, and the members of their `@graph`.
 * It follows only the punctuation, and leaves the rest of the syntax to `JSON.parse`. It is always in one of four places:
 * between top objects, in a top object, between the members of that object's `@graph`, or in a member.
 */
export class Splitter {
  readonly #maxLength: number;
  readonly #pieces: Piece[] = [];
  readonly #scanner = new JsonScanner('{}[],:');
  #depth = 0;
  #inTopArray = false;
  #startsDocument = true;
  /** The top object so far, without the members of its `@graph`. */
  #object: Source | undefined;
  #inGraph = false;
  /** What stood before the `@graph`, if a context did. Members cannot be expanded until that is known. */
  #envelope: JsonObject | undefined;
  #member: Source | undefined;
  #members: Source[] = [];
  #membersLength = 0;
  /** The text of the current `write`. */
  #text = '';
  /** The end of the text before it, since the key `@graph` may be cut in two. */
  #earlier = '';
  /** The text up to this index has been added to its object or member. */
  #taken = 0;
  #line = 1;
  /** The index of the first line break that `#line` does not count yet, or -1. */
  #nextBreak = -1;

  constructor(maxLength: number) {
    this.#maxLength = maxLength;
  }

  write(text: string): Piece[] {
    this.#earlier = this.#lastBefore(this.#text.length);
    this.#text = text;
    this.#taken = 0;
    this.#nextBreak = text.indexOf('\n');
    for (let index = this.#next(0); index >= 0; index = this.#next(index + 1)) {
      this.#countLinesUpTo(index);
      this.#step(text.charAt(index), index);
    }
    this.#countLinesUpTo(text.length);
    this.#takeUpTo(text.length);
    this.#checkLength();
    return this.#pieces.splice(0);
  }

  end(): void {
    if (this.#object || this.#inTopArray) throw notJson(`the file ends too early, on line ${this.#line}`);
  }

  /** The index of the next character that matters, or -1. Between objects each one matters, since few may stand there. */
  #next(from: number): number {
    if (this.#inGraph ? this.#member : this.#object) return this.#scanner.next(this.#text, from);
    return from < this.#text.length ? from : -1;
  }

  #countLinesUpTo(index: number): void {
    while (this.#nextBreak >= 0 && this.#nextBreak < index) {
      this.#line += 1;
      this.#nextBreak = this.#text.indexOf('\n', this.#nextBreak + 1);
    }
  }

  #step(character: string, index: number): void {
    if (!this.#object) this.#stepAtTop(character, index);
    else if (this.#inGraph && !this.#member) this.#stepInGraph(character, index);
    else if (character === ':') (this.#member ?? this.#object).keys += 1;
    else if (character === ',') this.#countValue();
    else if (character === '{' || character === '[') this.#open(character, index);
    else if (character === '}' || character === ']') this.#close(index);
  }

  #stepAtTop(character: string, index: number): void {
    if (character === '{') {
      this.#object = this.#begin(index);
    } else if (character === (this.#inTopArray ? ']' : '[')) {
      this.#inTopArray = !this.#inTopArray;
      this.#startsDocument = true;
    } else this.#expectSeparator(character);
  }

  #stepInGraph(character: string, index: number): void {
    if (character === '{') {
      this.#member = this.#begin(index);
    } else if (character === ']') {
      this.#taken = index;
      this.#inGraph = false;
      this.#depth -= 1;
    } else this.#expectSeparator(character);
  }

  #expectSeparator(character: string): void {
    if (!/[\s,]/.test(character)) throw notJson(`expected an object but found "${character}" on line ${this.#line}`);
  }

  #begin(index: number): Source {
    this.#depth += 1;
    this.#taken = index;
    return { text: '', values: 0, keys: 0, line: this.#line };
  }

  #countValue(): void {
    const source = this.#member ?? this.#object;
    if (!source || ++source.values <= mostParts(this.#maxLength)) return;
    const advice = 'put its nodes in a "@graph" at the top of the file, which is read a node at a time';
    throw new BrokenEntry(`the object on line ${source.line} holds ${tooMany('values', this.#maxLength)}: ${advice}`);
  }

  #open(character: string, index: number): void {
    this.#countValue();
    if (++this.#depth > DEEPEST) throw nestedTooDeeply('objects and arrays', DEEPEST, this.#line);
    if (this.#depth !== 2 || character !== '[' || !this.#object) return;
    if (!GRAPH_KEY.test(this.#lastBefore(index + 1))) return;
    this.#takeUpTo(index + 1);
    const envelope = parsed({ ...this.#object, text: `${this.#object.text}]}` });
    this.#envelope = '@context' in envelope ? envelope : undefined;
    this.#inGraph = true;
  }

  #close(index: number): void {
    this.#depth -= 1;
    if (this.#member && this.#depth === 2) {
      this.#takeUpTo(index + 1);
      if (this.#envelope && this.#membersLength >= BATCH_LENGTH) this.#giveMembers(this.#envelope);
      this.#members.push(this.#member);
      this.#membersLength += this.#member.text.length;
      this.#member = undefined;
    } else if (this.#object && this.#depth === 0) {
      this.#takeUpTo(index + 1);
      const json = parsed(this.#object);
      const { text, line, keys } = this.#object;
      this.#give({ json, length: text.length, line, inNamedGraph: false, repeatsKey: keysIn(json) < keys });
      this.#giveMembers(json);
      this.#object = undefined;
      this.#startsDocument = !this.#inTopArray;
    }
  }

  #lastBefore(end: number): string {
    return (this.#earlier + this.#text.slice(Math.max(0, end - KEY_LENGTH), end)).slice(-KEY_LENGTH);
  }

  #takeUpTo(end: number): void {
    const source = this.#inGraph ? this.#member : this.#object;
    if (source) source.text += this.#text.slice(this.#taken, end);
    this.#taken = end;
  }

  #giveMembers({ '@context': context = null, '@graph': _, ...others }: JsonObject): void {
    const members = this.#members.splice(0);
    this.#membersLength = 0;
    const inNamedGraph = Object.keys(others).length > 0;
    let batch = { nodes: [] as JsonObject[], length: 0, line: 1 };
    const giveBatch = (repeatsKey: boolean): void => {
      const { nodes, length, line } = batch;
      const json = { '@context': context, '@graph': nodes };
      if (nodes.length > 0) this.#give({ json, length, line, inNamedGraph, repeatsKey });
      batch = { nodes: [], length: 0, line };
    };
    for (const member of members) {
      const node = parsed(member);
      const repeatsKey = keysIn(node) < member.keys;
      if (repeatsKey) giveBatch(false);
      if (batch.nodes.push(node) === 1) batch.line = member.line;
      batch.length += member.text.length;
      if (repeatsKey || batch.length >= BATCH_LENGTH) giveBatch(repeatsKey);
    }
    giveBatch(false);
  }

  #give(piece: Omit<Piece, 'startsDocument'>): void {
    this.#pieces.push({ ...piece, startsDocument: this.#startsDocument });
    this.#startsDocument = false;
  }

  #checkLength(): void {
    const limit = sizeLimit(this.#maxLength);
    const long = [this.#object, this.#member].find((source) => source && source.text.length > this.#maxLength);
    if (long) throw new BrokenEntry(`the object on line ${long.line} has no end within ${limit}`);
    if (!this.#envelope && (this.#membersLength > this.#maxLength || this.#members.length > this.#maxLength / 16)) {
      throw new BrokenEntry(`a "@graph" larger than ${limit} needs its "@context" before it`);
    }
  }
}

function parsed({ text, line }: Source): JsonObject {
  try {
    return JSON.parse(text);
  } catch (error) {
    const problem = (error as Error).message.replace(/ in JSON at position.*| is not valid JSON$/s, '');
    throw notJson(
      `${problem.replace(/^\w/, (first) => first.toLowerCase()).replace(/\s+/g, ' ')}, in the object that begins on line ${line}`,
    );
  }
}

/** Counts the keys at any depth. */
function keysIn(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  const members = Object.values(value);
  return members.reduce((sum: number, member) => sum + keysIn(member), Array.isArray(value) ? 0 : members.length);
}

function notJson(problem: string): BrokenEntry {
  return new BrokenEntry(`not valid JSON: ${problem}`);
}
