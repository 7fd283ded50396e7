/*
 * Walks through a delivery, depth first. `Walk.open` looks at the first bytes of a file. If the file is compressed, it
 * opens what is underneath. If the file is an archive, it opens each member. Any other file is an entry, and goes to the
 * caller. All of this is one chain of streams, so an entry's content can be read only until the next entry is asked for.
 *
 * The reader of each format throws `Damage`, and does not know where in the delivery it is. The walk adds the place, and
 * throws `BadDelivery`.
 */
import { open } from 'node:fs/promises';
import { basename } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { dataFolder } from '@accession/disk';
import { ByteReader } from './byte-reader.ts';
import { decode } from './compression/decode.ts';
import { Damage } from './damage.ts';
import type { Bytes, Member } from './entry.ts';
import { BadDelivery, type Entry } from './entry.ts';
import { type Compression, formatOf, type HandedArchive, type HandedCompression, HEAD_BYTES } from './formats.ts';
import { type ArchiveSettings, Limits } from './limits.ts';
import { Seekable } from './seekable.ts';
import { tarMembers } from './tar.ts';

export interface EntriesOptions {
  readonly settings: ArchiveSettings;
  /** Whether an archive inside the delivery gives its entries, or is one entry itself. */
  readonly openNested: boolean;
  /** An entry with such a path is one entry in any case, and is not looked into. */
  readonly staysClosed?: (path: readonly string[]) => boolean;
  readonly signal?: AbortSignal | undefined;
  /** Told how far into the delivery's file the reading has come. */
  readonly onProgress?: ((packedBytesRead: number) => void) | undefined;
}

/** A file met on the way through a delivery, which may turn out to hold others. */
interface Found {
  readonly path: readonly string[];
  readonly modifiedAt: Date;
  readonly reader: ByteReader;
  /** How many archives lie around it. */
  readonly depth: number;
  /** Its bytes come out of a decompressor. */
  readonly decompressed?: true;
  /** The archive or compression around it would show if it were cut short. */
  readonly hasEndMark?: boolean;
  /** Its bytes, where they are a file on disk already. */
  readonly file?: Seekable;
}

const COMPRESSED_ENDING = /(?<=.)\.(gz|gzip|bz2|xz|zst|zstd|z|lzma|lz|lz4)$/i;
const PAUSE_EVERY_MS = 20;
const LONGEST_NAME = 0xffff;

/**
 * The entries of a delivery, in archive order. When the iteration ends, every checksum has passed. What is wrong
 * with the delivery is thrown as `BadDelivery`, from the iteration or from an entry's content.
 */
export async function* entriesOf(path: string, options: EntriesOptions): AsyncGenerator<Entry> {
  const handle = await open(path);
  try {
    const { size, mtime } = await handle.stat();
    let furthest = 0;
    const file = new Seekable(handle, size, (position) => {
      furthest = Math.max(furthest, position);
      options.onProgress?.(furthest);
    });
    const walk = new Walk(basename(path), new Limits(options.settings, size), options);
    yield* walk.open({ path: [], modifiedAt: mtime, reader: new ByteReader(file.stream()), depth: 0, file });
    if (furthest < size) options.onProgress?.(size);
  } finally {
    await handle.close();
  }
}

/** Names go into the ledger and into messages, which hold neither a NUL nor half a surrogate pair. */
function storableName(name: string): string {
  if (name.length > LONGEST_NAME)
    throw new Damage(`an entry's name has ${name.length} characters, which cannot be right`);
  return name.replace(/[\0\p{Cs}]/gu, '\ufffd');
}

/** One pass through one delivery. */
class Walk {
  readonly #delivery: string;
  readonly #limits: Limits;
  readonly #options: EntriesOptions;
  #lastPause = Date.now();

  constructor(delivery: string, limits: Limits, options: EntriesOptions) {
    this.#delivery = delivery;
    this.#limits = limits;
    this.#options = options;
  }

  async *open(found: Found): AsyncGenerator<Entry> {
    try {
      const closed = found.depth > 0 && (!this.#options.openNested || this.#options.staysClosed?.(found.path));
      const format = closed ? undefined : await formatOf(found.reader);
      if (format === undefined) {
        const entry = this.#entry(found, 'file');
        yield entry;
        for await (const _unread of entry.content);
      } else if (format === 'tar') {
        yield* this.#openMembers(found, tarMembers(found.reader));
      } else if (format === 'zip' || format === '7z' || (typeof format === 'object' && 'listedAs' in format)) {
        yield* this.#openSeekable(found, format);
      } else {
        yield* this.#openCompressed(found, format);
      }
    } catch (error) {
      throw this.#withPlace(error, found.path);
    } finally {
      await found.reader.close();
    }
  }

  async *#openCompressed(found: Found, compression: Compression | HandedCompression): AsyncGenerator<Entry> {
    // Compression belongs to the file under it, as in .tar.gz. Only a second layer of it counts as an archive.
    const depth = found.decompressed ? found.depth + 1 : found.depth;
    this.#limits.checkDepth(depth);
    const reader = new ByteReader(this.#counted(this.#decoded(found, compression), `decompressed ${depth}`));
    const hasEndMark = typeof compression === 'string' || compression.hasEndMark;
    yield* this.open({ ...found, file: undefined, reader, depth, decompressed: true, hasEndMark });
    await found.reader.drain();
  }

  async *#decoded({ reader }: Found, compression: Compression | HandedCompression): Bytes {
    if (typeof compression === 'string') return yield* decode(compression, reader.stream());
    const { outputOf } = await import('./libarchive/program.ts');
    const { signal } = this.#options;
    yield* outputOf({ program: 'bsdcat', args: [], kind: compression.kind, signal }, reader.stream());
  }

  async *#openSeekable(found: Found, format: 'zip' | '7z' | HandedArchive): AsyncGenerator<Entry> {
    const head = await found.reader.peek(HEAD_BYTES);
    const { scratch } = dataFolder(this.#options.settings.ACCESSION_DATA);
    const file = found.file ?? (await Seekable.spill(found.reader.stream(), scratch));
    try {
      if (typeof format === 'object') {
        const { bsdtarMembers } = await import('./libarchive/members.ts');
        return yield* this.#openMembers(found, bsdtarMembers(file, format, this.#limits, this.#options.signal));
      }
      if (format === '7z') {
        const { sevenZipMembers } = await import('./seven-zip/seven-zip.ts');
        return yield* this.#openMembers(found, sevenZipMembers(file));
      }
      const { isDocument } = await import('./zip/document.ts');
      const { zipMembers } = await import('./zip/zip.ts');
      if (await isDocument(file, head)) yield this.#entry({ ...found, reader: new ByteReader(file.stream()) }, 'file');
      else yield* this.#openMembers(found, zipMembers(file));
    } finally {
      if (file !== found.file) await file.close();
    }
  }

  async *#openMembers(archive: Found, members: AsyncIterable<Member>): AsyncGenerator<Entry> {
    const depth = archive.depth + 1;
    this.#limits.checkDepth(depth);
    let last: string | undefined;
    try {
      for await (const member of members) {
        this.#limits.countEntry();
        if (this.#isPauseDue()) await this.#letTimersRun();
        const name = storableName(member.name);
        const path = [...archive.path, name];
        const modifiedAt = Number.isFinite(member.modifiedAt?.getTime()) ? member.modifiedAt : undefined;
        const reader = new ByteReader(this.#counted(member.content, `members ${depth}`, path));
        const found = { path, modifiedAt: modifiedAt ?? archive.modifiedAt, reader, depth, hasEndMark: true };
        if (member.kind === 'file') {
          yield* this.open(found);
        } else {
          await reader.drain();
          yield this.#entry(found, 'other');
        }
        last = name;
      }
    } catch (error) {
      throw this.#withPlace(error, archive.path, last);
    }
  }

  #entry({ path, modifiedAt, reader, decompressed, hasEndMark = false }: Found, kind: Entry['kind']): Entry {
    // The one file in a compressed delivery has no name but the delivery's.
    const named = path.length === 0 && decompressed ? [this.#delivery.replace(COMPRESSED_ENDING, '')] : path;
    const next = async (): Promise<IteratorResult<Buffer>> => {
      try {
        this.#options.signal?.throwIfAborted();
        const value = await reader.next();
        if (!value) return { done: true, value };
        this.#limits.countBytes('entries', value.length);
        return { done: false, value };
      } catch (error) {
        throw this.#withPlace(error, path);
      }
    };
    return { path: named, kind, modifiedAt, hasEndMark, content: { [Symbol.asyncIterator]: () => ({ next }) } };
  }

  /** Counts the bytes against the limits. With a path, an error names that entry. Without one, a caller adds the name. */
  async *#counted(bytes: Bytes, layer: string, path?: readonly string[]): AsyncGenerator<Buffer> {
    try {
      for await (const piece of bytes) {
        this.#limits.countBytes(layer, piece.length);
        if (this.#isPauseDue()) await this.#letTimersRun();
        yield piece;
      }
    } catch (error) {
      throw path ? this.#withPlace(error, path) : error;
    }
  }

  #isPauseDue(): boolean {
    return Date.now() - this.#lastPause > PAUSE_EVERY_MS;
  }

  /** Some decoders never wait for anything. Without this pause, the timers that renew leases would not run. */
  async #letTimersRun(): Promise<void> {
    await setImmediate();
    this.#lastPause = Date.now();
    this.#options.signal?.throwIfAborted();
  }

  #withPlace(error: unknown, path: readonly string[], after?: string): unknown {
    if (this.#options.signal?.aborted) return this.#options.signal.reason;
    if (!(error instanceof Damage)) return error;
    const where = [this.#delivery, ...path].join(' › ') + (after === undefined ? '' : `, after ${after}`);
    return new BadDelivery(`${where}: ${error.message}`, { cause: error });
  }
}
