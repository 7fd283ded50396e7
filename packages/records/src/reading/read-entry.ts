import { kbartReader } from '../kbart/reader.ts';
import { marcReaders } from '../marc/readers.ts';
import { rdfReaders } from '../rdf/readers.ts';
import { emptyAnswer } from './empty-answer.ts';
import type { Parsed, ReadOptions } from './parsed.ts';
import { peek } from './peek.ts';
import { HEAD_BYTES, type Head, type Reader } from './reader.ts';
import { roughText, UndecodableText } from './text.ts';
import { unreadEntry } from './unread-entry.ts';

export const READERS: readonly Reader[] = [...marcReaders, ...rdfReaders, kbartReader];

/** Reads an entry in the format that its content shows. An entry that clearly holds no records yields nothing. */
export async function* readEntry(
  source: AsyncIterable<Uint8Array>,
  options: ReadOptions,
  readers: readonly Reader[] = READERS,
): AsyncGenerator<Parsed> {
  const { start, whole, bytes, close } = await peek(source, HEAD_BYTES);
  const head: Head = { bytes: start, text: roughText(start), whole };
  const reader = readers.find((candidate) => candidate.recognises(head));
  try {
    options.onHead?.(head, reader?.syntax);
    if (reader) return yield* reader.read(bytes, options);
    const verdict = emptyAnswer(head) ?? unreadEntry(head, options.name);
    if (verdict) yield verdict;
  } catch (error) {
    if (!(reader && error instanceof UndecodableText)) throw error;
    yield { kind: 'broken', reason: error.message, syntax: reader.syntax };
  } finally {
    await close();
  }
}

/** Whether `readEntry` would ignore the entry, as it does a README. Only the start is read. */
export async function clearlyHoldsNoRecords(source: AsyncIterable<Uint8Array>, name: string): Promise<boolean> {
  const { start, whole, close } = await peek(source, HEAD_BYTES);
  await close();
  const head: Head = { bytes: start, text: roughText(start), whole };
  return !READERS.some((reader) => reader.recognises(head)) && !emptyAnswer(head) && !unreadEntry(head, name);
}
