import type { Parsed, RdfSyntax } from '../reading/parsed.ts';
import { textOf } from '../reading/text.ts';
import { lengthOf, type Triple } from './triple.ts';

/** The entry cannot be read on from here. The message is fit to be a reason. */
export class BrokenEntry extends Error {}

export function nestedTooDeeply(parts: string, deepest: number, line: number): BrokenEntry {
  return new BrokenEntry(`its ${parts} are nested more than ${deepest.toLocaleString('en')} deep on line ${line}`);
}

/** Each call gives the triples that the text so far has completed, or throws `BrokenEntry`. */
export interface TripleParser {
  /** Deletions and rejections that belong to no triple. `parse` takes them out. */
  readonly withoutTriples?: Parsed[];
  /** It gives the triples in batches where a little text can complete a great many. */
  write(text: string): Triple[] | AsyncIterable<Triple[]>;
  end(): Triple[];
}

/** Triples take many times the room of their text, so text is parsed in small pieces however it comes. */
const PIECE_LENGTH = 65_536;
const TRIPLES_IN_PIECE = 2000;
const LENGTH_OF_TRIPLES_IN_PIECE = 1 << 20;

/** Feeds an entry to a parser. A syntax error ends it with one `broken`. */
export async function* parse(
  bytes: AsyncIterable<Uint8Array>,
  syntax: RdfSyntax,
  parser: TripleParser,
): AsyncGenerator<Parsed> {
  try {
    for await (const text of textOf(bytes)) {
      for (let start = 0; start < text.length; start += PIECE_LENGTH) {
        const written = parser.write(text.slice(start, start + PIECE_LENGTH));
        for await (const triples of Array.isArray(written) ? [written] : written) {
          yield* inPieces(triples);
          yield* parser.withoutTriples?.splice(0) ?? [];
        }
      }
    }
    yield* inPieces(parser.end());
  } catch (error) {
    if (!(error instanceof BrokenEntry)) throw error;
    yield { kind: 'broken', syntax, reason: shortened(error.message) };
  }
}

export function* inPieces(triples: readonly Triple[]): Generator<Extract<Parsed, { kind: 'triples' }>> {
  let piece: Triple[] = [];
  let length = 0;
  for (const triple of triples) {
    length += lengthOf(triple);
    if (piece.push(triple) < TRIPLES_IN_PIECE && length < LENGTH_OF_TRIPLES_IN_PIECE) continue;
    yield { kind: 'triples', triples: piece };
    [piece, length] = [[], 0];
  }
  if (piece.length > 0) yield { kind: 'triples', triples: piece };
}

/** A parser may quote the whole of what it did not expect, control characters and all. */
export function shortened(message: string): string {
  const text = message.length > 500 ? `${message.slice(0, 300)}…${message.slice(-150)}` : message;
  return text.replace(/[\p{Cc}\p{Surrogate}]/gu, '\ufffd');
}
