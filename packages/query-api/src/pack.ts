// A pack holds events once, and stands for the views that they are in. `events.pack` has all of a day's events, and
// `works.pack` those with a DOI.
//
//   the first line   that of the day's own view, as plain text; `works.pack` has none
//   the blocks       runs of events in their order, joined as in a view, and each compressed on its own
//   the contents     JSON that tells which sources and works each block has, so that a view reads only its blocks
//   4 bytes          the length of the contents
//
// Nothing records where the first line ends. So the stasher can read and correct that line as it does in a plain view.
import { writeFileSync } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import { compressed, decompressed, openScratchFile } from '@accession/disk';
import type { OpenFile } from '@accession/storage';
import type { View } from './keys.ts';
import { BETWEEN_ITEMS, type Event } from './view-text.ts';

/** A view of a work reads a whole block. Larger blocks would hardly compress better. */
const BLOCK_CHARACTERS = 128 * 1024;
const LENGTH_BYTES = 4;

/** Some events of one block. Their bytes do not include what stands between them. */
export interface Share {
  readonly events: number;
  readonly bytes: number;
}

interface StoredBlock extends Share {
  readonly compressedBytes: number;
  /** Brotli has no checksum of its own, and can turn a damaged block into other events. */
  readonly checksum: number;
  readonly sources: readonly (Share & { readonly source: string })[];
  /** The `hashOf` each of its works, one after the other. */
  readonly works: string;
}

interface Contents {
  readonly urlBase: string;
  readonly blocks: readonly StoredBlock[];
}

export interface Block extends StoredBlock {
  read(): Promise<Buffer>;
}

export interface Pack {
  /** What goes before the links of this day. */
  readonly urlBase: string;
  readonly blocks: readonly Block[];
  firstLine(): Promise<Buffer>;
}

/** Add a day's events, and then take the file. The blocks wait in a scratch file until the first line is known. */
export class PackWriter {
  readonly #scratch: FileHandle;
  readonly #blocks: StoredBlock[] = [];
  #held: Event[] = [];
  #heldCharacters = 0;

  static async open(scratchFolder: string): Promise<PackWriter> {
    return new PackWriter(await openScratchFile(scratchFolder));
  }

  private constructor(scratch: FileHandle) {
    this.#scratch = scratch;
  }

  get isEmpty(): boolean {
    return this.#blocks.length + this.#held.length === 0;
  }

  add(event: Event): void {
    this.#held.push(event);
    this.#heldCharacters += event.text.length;
    if (this.#heldCharacters >= BLOCK_CHARACTERS) this.#endBlock();
  }

  async *file(urlBase: string, firstLine = ''): AsyncIterable<string | Uint8Array> {
    if (this.#held.length > 0) this.#endBlock();
    yield firstLine;
    yield* this.#scratch.createReadStream({ start: 0, autoClose: false });
    const contents = Buffer.from(JSON.stringify({ urlBase, blocks: this.#blocks } satisfies Contents));
    const length = Buffer.alloc(LENGTH_BYTES);
    length.writeUInt32BE(contents.length);
    yield Buffer.concat([contents, length]);
  }

  close(): Promise<void> {
    return this.#scratch.close();
  }

  #endBlock(): void {
    const texts = this.#held.map(({ text }) => text);
    const stored = compressed(Buffer.from(texts.join(BETWEEN_ITEMS)));
    writeFileSync(this.#scratch.fd, stored);

    const bySource = new Map<string, string[]>();
    for (const { source, text } of this.#held) {
      if (source === undefined) continue;
      if (!bySource.has(source)) bySource.set(source, []);
      bySource.get(source)?.push(text);
    }
    this.#blocks.push({
      ...shareOf(texts),
      compressedBytes: stored.length,
      checksum: crc32(stored),
      sources: [...bySource].map(([source, ofSource]) => ({ source, ...shareOf(ofSource) })),
      works: this.#held.map(({ work }) => (work === undefined ? '' : hashOf(work))).join(''),
    });
    [this.#held, this.#heldCharacters] = [[], 0];
  }
}

/** Reads only the contents. The file must stay open while the blocks are read. */
export async function readPack(file: OpenFile): Promise<Pack> {
  const bytesOf = async (start: number, length: number): Promise<Buffer> => {
    const pieces: Uint8Array[] = [];
    for await (const piece of file.read(start, start + length)) pieces.push(piece);
    return Buffer.concat(pieces);
  };
  const contentsEnd = file.bytes - LENGTH_BYTES;
  if (contentsEnd < 0) throw new SyntaxError('it is cut short');
  const contentsBytes = (await bytesOf(contentsEnd, LENGTH_BYTES)).readUInt32BE();
  if (contentsBytes > contentsEnd) throw new SyntaxError('it is cut short');
  const contentsStart = contentsEnd - contentsBytes;
  const { urlBase, blocks }: Contents = JSON.parse((await bytesOf(contentsStart, contentsBytes)).toString());

  const firstLineBytes = blocks.reduce((start, block) => start - block.compressedBytes, contentsStart);
  let end = firstLineBytes;
  const withReader = (block: StoredBlock): Block => {
    const start = end;
    end += block.compressedBytes;
    const read = async (): Promise<Buffer> => {
      const stored = await bytesOf(start, block.compressedBytes);
      if (crc32(stored) !== block.checksum) throw new SyntaxError(`the pack's block at byte ${start} is damaged`);
      return decompressed(stored);
    };
    return { ...block, read };
  };
  return { urlBase, blocks: blocks.map(withReader), firstLine: () => bytesOf(0, firstLineBytes) };
}

export function shareOf(texts: readonly string[]): Share {
  return { events: texts.length, bytes: texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0) };
}

/** Two works may have the same hash, so a block that seems to have a work must still be searched for it. */
export function hashOf(work: View): string {
  return `${crc32(work).toString(36)} `;
}
