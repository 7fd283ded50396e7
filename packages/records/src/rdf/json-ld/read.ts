/*
 * JSON-LD is read in three steps. `Splitter` cuts the text into objects that fit in the memory, `expand` has jsonld.js apply
 * the context to each, and `ExpandedTriples` makes triples of the result.
 */
import type { Note } from '../../note.ts';
import type { Parsed, ReadOptions } from '../../reading/parsed.ts';
import { Growth } from '../growth.ts';
import { BrokenEntry, parse, shortened, type TripleParser } from '../parsing.ts';
import { unstatedBase } from '../relative-iris.ts';
import type { Triple } from '../triple.ts';
import { type Expansion, expand } from './expand.ts';
import { ExpandedTriples } from './expanded.ts';
import { BATCH_LENGTH, type Piece, Splitter } from './splitter.ts';

const MOST_KEYS_NAMED = 10;

export function readJsonLd(bytes: AsyncIterable<Uint8Array>, options: ReadOptions): AsyncIterable<Parsed> {
  return parse(bytes, 'json-ld', new JsonLdParser(options));
}

class JsonLdParser implements TripleParser {
  readonly withoutTriples: Parsed[] = [];
  readonly #options: ReadOptions;
  readonly #splitter: Splitter;
  readonly #expanded: ExpandedTriples;
  readonly #growth: Growth;
  #objects = 0;

  constructor(options: ReadOptions) {
    this.#options = options;
    this.#splitter = new Splitter(options.maxRecordBytes);
    this.#growth = new Growth(options.maxRecordBytes);
    this.#expanded = new ExpandedTriples(unstatedBase(options.baseIri), this.#growth);
  }

  async *write(text: string): AsyncGenerator<Triple[]> {
    const { triples } = this.#expanded;
    let length = 0;
    for (const piece of this.#splitter.write(text)) {
      await this.#add(piece);
      length += piece.length;
      // A graph that waited for its context comes all at once.
      if (length < BATCH_LENGTH) continue;
      yield triples.splice(0);
      length = 0;
    }
    yield triples.splice(0);
  }

  end(): Triple[] {
    this.#splitter.end();
    return [];
  }

  async #add(piece: Piece): Promise<void> {
    if (piece.startsDocument) this.#expanded.labels.startDocument();
    this.#growth.addText(piece.length);
    this.#expanded.line = piece.line;
    try {
      await this.#addObjects(piece);
    } catch (error) {
      if (error instanceof BrokenEntry) throw error;
      const { message, details } = error as Error & { details?: { cause?: unknown } };
      if (details?.cause instanceof BrokenEntry) throw details.cause;
      const problem =
        error instanceof RangeError ? 'it is nested too deeply' : message.replace(/^Invalid JSON-LD syntax; |\.$/g, '');
      throw new BrokenEntry(`not valid JSON-LD: ${problem}, in an object from line ${piece.line} on`);
    }
  }

  async #addObjects(piece: Piece): Promise<void> {
    const expansion = await expand(piece, this.#options);
    const members = piece.json['@graph'];
    if (expansion.undefinedKeys.length === 0 || !Array.isArray(members) || members.length < 2) {
      this.#objects += Array.isArray(members) ? members.length : 1;
      return this.#addExpansion(expansion, piece);
    }
    // The processor does not say whose keys they were.
    for (const member of members) await this.#addObjects({ ...piece, json: { ...piece.json, '@graph': [member] } });
  }

  #addExpansion({ nodes, undefinedKeys, spellings }: Expansion, piece: Piece): void {
    const { json, line, inNamedGraph } = piece;
    const { triples } = this.#expanded;
    const start = triples.length;
    this.#expanded.spellings = spellings;
    for (const node of nodes) this.#expanded.addNode(node, inNamedGraph);
    // A node's own triples come after those of the nodes inside it.
    const addNote = (note: Note): void => {
      const last = triples.length > start ? triples.pop() : undefined;
      if (last) triples.push({ ...last, notes: [...(last.notes ?? []), note] });
    };
    if (piece.repeatsKey)
      addNote({ kind: 'key-twice', text: `the object on line ${line} has a key twice, and only the last was read` });
    if (undefinedKeys.length === 0) return;

    const keys = undefinedKeys.slice(0, MOST_KEYS_NAMED).map((key) => JSON.stringify(key));
    const named = shortened(keys.join(', ')) + (undefinedKeys.length > keys.length ? ' and others' : '');
    if (triples.length > start) {
      const text = `keys that the JSON-LD context does not define were left out: ${named}`;
      addNote({ kind: 'keys-dropped', text });
    } else if (!isOnlyEnvelope(json)) {
      const reason = `its JSON-LD context defines none of its keys (${named}): define them, or give a "@vocab"`;
      const original = { syntax: 'json-ld', bytes: Buffer.from(JSON.stringify(json, null, 2)) } as const;
      this.withoutTriples.push({ kind: 'unreadable', reason, place: { number: this.#objects, line }, original });
    }
  }
}

/** The members of its graph come in pieces of their own. */
function isOnlyEnvelope({ '@graph': members }: Piece['json']): boolean {
  return Array.isArray(members) && members.length === 0;
}
