import type { Parsed, RdfSyntax } from '../reading/parsed.ts';
import { textOf } from '../reading/text.ts';
import type { Triple } from './triple.ts';

/** The entry cannot be read on from here. The message is fit to be a reason. */
export class BrokenEntry extends Error {}

/** Each call gives the triples that the text so far has completed, or throws `BrokenEntry`. */
export interface TripleParser {
  /** What stands for a record, but has no triple to carry a flaw. `parse` empties it. */
  readonly unreadable?: Parsed[];
  write(text: string): Triple[] | Promise<Triple[]>;
  end(): Triple[] | Promise<Triple[]>;
}

/** Triples take many times the room of their text, so text is parsed in small pieces however it comes. */
const PIECE_LENGTH = 65_536;
const TRIPLES_IN_PIECE = 2000;

export async function* parse(
  bytes: AsyncIterable<Uint8Array>,
  syntax: RdfSyntax,
  parser: TripleParser,
): AsyncGenerator<Parsed> {
  try {
    for await (const text of textOf(bytes)) {
      for (let start = 0; start < text.length; start += PIECE_LENGTH) {
        yield* inPieces(await parser.write(text.slice(start, start + PIECE_LENGTH)));
        yield* parser.unreadable?.splice(0) ?? [];
      }
    }
    yield* inPieces(await parser.end());
  } catch (error) {
    if (!(error instanceof BrokenEntry)) throw error;
    yield { kind: 'broken', syntax, reason: shortened(error.message) };
  }
}

export function* inPieces(triples: readonly Triple[]): Generator<Parsed> {
  for (let start = 0; start < triples.length; start += TRIPLES_IN_PIECE) {
    yield { kind: 'triples', triples: triples.slice(start, start + TRIPLES_IN_PIECE) };
  }
}

/** A parser may quote the whole of what it did not expect, control characters and all. */
export function shortened(message: string): string {
  const text = message.length > 500 ? `${message.slice(0, 300)}…${message.slice(-150)}` : message;
  return text.replace(/[\p{Cc}\p{Surrogate}]/gu, '\ufffd');
}
