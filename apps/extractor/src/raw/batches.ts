import { basename } from 'node:path';
import { type Entry, entriesOf } from '@accession/archives';
import { formatBytes } from '@accession/config';
import type { Message } from '@accession/queue';
import { entriesSettled, type Harvest } from './harvest.ts';
import { messageMaker } from './messages.ts';
import type { RawSettings } from './settings.ts';

/** Entries that follow each other, and are confirmed together. */
export interface Batch {
  readonly messages: Message[];
  /** The entry of each message. */
  readonly names: string[];
  readonly rejected: { readonly name: string; readonly reason: string }[];
  ignored: number;
  bytes: number;
}

export const BATCH_ENTRIES = 1000;
const BATCH_BYTES = 4 * 1024 * 1024;

/** The entries that the harvest has not settled yet. */
export async function* batchesOf(
  path: string,
  harvest: Harvest,
  settings: RawSettings,
  signal: AbortSignal,
): AsyncGenerator<Batch> {
  const messageFor = messageMaker(basename(path), harvest, settings.CONTENT_TYPE);
  const wanted = settings.GREP?.toLowerCase();
  const tooLarge = `it is over ${formatBytes(settings.MAX_RECORD_BYTES)} (MAX_RECORD_BYTES)`;
  let batch = emptyBatch();
  let number = 0;
  for await (const entry of entriesOf(path, { settings, openNested: false, signal })) {
    if (++number <= entriesSettled(harvest)) continue;
    const name = entry.path.join('/');
    const body = await bodyOf(entry, settings.MAX_RECORD_BYTES);
    if (!body) {
      batch.rejected.push({ name, reason: tooLarge });
    } else if (entry.kind !== 'file' || (wanted && !body.toString().toLowerCase().includes(wanted))) {
      batch.ignored++;
    } else {
      batch.messages.push(messageFor(entry, number, body));
      batch.names.push(name);
      batch.bytes += body.length;
    }
    if (number % BATCH_ENTRIES === 0 || batch.bytes >= BATCH_BYTES) {
      yield batch;
      batch = emptyBatch();
    }
  }
  yield batch;
}

function emptyBatch(): Batch {
  return { messages: [], names: [], rejected: [], ignored: 0, bytes: 0 };
}

/** `undefined` as soon as it proves too large. */
async function bodyOf(entry: Entry, mostBytes: number): Promise<Buffer | undefined> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const piece of entry.content) {
    size += piece.length;
    if (size > mostBytes) return undefined;
    pieces.push(piece);
  }
  return Buffer.concat(pieces, size);
}
