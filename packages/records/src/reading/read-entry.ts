import { marcReaders } from '../marc/readers.ts';
import { rdfReaders } from '../rdf/readers.ts';
import { syntaxOfCutEntry } from './cut-entry.ts';
import type { Parsed, ReadOptions } from './parsed.ts';
import { peek } from './peek.ts';
import { HEAD_BYTES, type Head, type Reader } from './reader.ts';
import { checkDeclaration, roughText, UndecodableText } from './text.ts';

const readers: readonly Reader[] = [...marcReaders, ...rdfReaders];

const CUT = 'the file ends before its first record: it may not have been copied whole';

/** Reads an entry in the format that its content shows. One that holds no records yields nothing. */
export async function* readEntry(source: AsyncIterable<Uint8Array>, options: ReadOptions): AsyncGenerator<Parsed> {
  const { start, whole, bytes, close } = await peek(source, HEAD_BYTES);
  const head: Head = { bytes: start, text: roughText(start), whole };
  const reader = readers.find((candidate) => candidate.recognises(head));
  try {
    if (reader) {
      checkDeclaration(head);
      return yield* reader.read(bytes, options);
    }
    const syntax = syntaxOfCutEntry(head);
    if (syntax) yield { kind: 'broken', reason: CUT, syntax };
  } catch (error) {
    if (!(reader && error instanceof UndecodableText)) throw error;
    yield { kind: 'broken', reason: error.message, syntax: reader.syntax };
  } finally {
    await close();
  }
}
