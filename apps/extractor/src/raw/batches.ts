import { basename, join } from 'node:path';
import { type Entry, entriesOf } from '@accession/archives';
import { formatBytes } from '@accession/config';
import { dataFolder, removeDeadPartFiles, writeWhole } from '@accession/disk';
import type { Message } from '@accession/queue';
import { entriesDone, type Harvest } from './harvest.ts';
import { messageMaker } from './messages.ts';
import type { RawSettings } from './settings.ts';

/** Entries that follow each other, and are confirmed together. */
export interface Batch {
  readonly toSend: { readonly name: string; readonly number: number; readonly message: Message }[];
  readonly rejected: Rejected[];
  readonly ignored: { readonly name: string; readonly reason: string }[];
  bytes: number;
}

export interface Rejected {
  readonly name: string;
  readonly reason: string;
  readonly keptAs: string;
}

export const BATCH_ENTRIES = 1000;
const BATCH_BYTES = 4 * 1024 * 1024;

/** The entries that the harvest has not yet sent, ignored or rejected. */
export async function* batchesOf(
  path: string,
  harvest: Harvest,
  settings: RawSettings,
  { keep, signal }: { readonly keep: KeepEntry; readonly signal: AbortSignal },
): AsyncGenerator<Batch> {
  const messageFor = messageMaker(basename(path), harvest, settings.CONTENT_TYPE);
  const wanted = settings.GREP?.toLowerCase();
  const tooLarge = `it is over ${formatBytes(settings.MAX_RECORD_BYTES)} (MAX_RECORD_BYTES)`;
  let batch = emptyBatch();
  let number = 0;
  for await (const entry of entriesOf(path, { settings, openNested: false, signal })) {
    if (++number <= entriesDone(harvest)) continue;
    const name = entry.path.join('/');
    const body = await bodyOf(entry, settings.MAX_RECORD_BYTES);
    if (!Buffer.isBuffer(body)) {
      batch.rejected.push({ name, reason: tooLarge, keptAs: await keep(number, body) });
    } else if (entry.kind !== 'file') {
      batch.ignored.push({ name, reason: 'it is a link or a device' });
    } else if (wanted && !body.toString().toLowerCase().includes(wanted)) {
      batch.ignored.push({ name, reason: 'it does not hold the text of grep' });
    } else {
      batch.toSend.push({ name, number, message: messageFor(entry, number, body) });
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
  return { toSend: [], rejected: [], ignored: [], bytes: 0 };
}

/** The entry's content as a buffer, or as a stream if it is over `mostBytes`. */
async function bodyOf({ content }: Entry, mostBytes: number): Promise<Buffer | AsyncIterable<Uint8Array>> {
  const pieces: Uint8Array[] = [];
  async function* fromTheStart(): AsyncIterable<Uint8Array> {
    yield* pieces;
    yield* content;
  }
  let size = 0;
  for await (const piece of content) {
    pieces.push(piece);
    size += piece.length;
    if (size > mostBytes) return fromTheStart();
  }
  return Buffer.concat(pieces, size);
}

/** Saves an entry that is not sent, and gives the file's path. */
export type KeepEntry = (number: number, content: Uint8Array | AsyncIterable<Uint8Array>) => Promise<string>;

/** The file is named by the entry's number, since its name could be anything. A resumed harvest writes the same file. */
export function entryKeeper(delivery: string, { key }: Harvest, data: string): KeepEntry {
  const { rejects } = dataFolder(data);
  const stem = basename(delivery)
    .replace(/[^\w.-]+/g, '_')
    .slice(0, 100);
  return async (number, content) => {
    const path = join(rejects, `${stem}-${key.slice(0, 8)}-entry-${number}`);
    await removeDeadPartFiles(rejects);
    await writeWhole(path, content);
    return path;
  };
}
