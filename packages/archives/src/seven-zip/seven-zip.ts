/*
 * A 7z archive begins with 32 bytes that say where its header is. The header may be packed itself. It has two parts: the
 * blocks (blocks.ts), each of which packs the contents of several files end to end, and the names (listing.ts). Nothing
 * links the two but their order, so each name that has content gets the next file of the blocks.
 */
import { Readable } from 'node:stream';
import { crc32 } from 'node:zlib';
import { formatBytes } from '@accession/config';
import { ByteReader } from '../byte-reader.ts';
import { checked, Damage } from '../damage.ts';
import type { Bytes, Member } from '../entry.ts';
import type { Seekable } from '../seekable.ts';
import { type Block, readBlocks } from './blocks.ts';
import { Cursor, damagedHeader } from './cursor.ts';
import { readListing } from './listing.ts';
import { unpack } from './unpack.ts';

const START_HEADER_BYTES = 32;
/** The header is the one part that is held in memory. This is enough for about a million entries. */
const LARGEST_HEADER = 128 * 1024 * 1024;
const ID = { header: 1, blocks: 4, listing: 5, packedHeader: 23 };

/** This reader is ours because the ports of 7-Zip are under the LGPL, or hold the archive in memory. */
export async function* sevenZipMembers(file: Seekable): AsyncGenerator<Member> {
  const header = await readHeader(file);
  if (!header) return;
  header.expect(ID.header);
  const contents = contentsOf(file, header.has(ID.blocks) ? readBlocks(header) : []);
  try {
    for (const { name, kind, isPacked, modifiedAt } of header.has(ID.listing) ? readListing(header) : []) {
      if (kind === 'folder') continue;
      const content = isPacked ? (await contents.next()).value : Readable.from([]);
      if (!content) throw damagedHeader();
      yield { name: name ?? '', kind, modifiedAt, content };
    }
    if (!(await contents.next()).done) throw damagedHeader();
  } finally {
    await contents.return(undefined);
  }
}

/** The content of each packed file in turn. */
async function* contentsOf(file: Seekable, blocks: Iterable<Block>): AsyncGenerator<Bytes, undefined> {
  for (const { start, packedSize, coders, files } of blocks) {
    const reader = new ByteReader(unpack(file.stream(START_HEADER_BYTES + start, packedSize), coders));
    try {
      for (const stated of files) yield checked(reader.stream(stated.size), stated);
    } finally {
      await reader.close();
    }
  }
}

/** Gives `undefined` for an empty archive, which has no header. */
async function readHeader(file: Seekable): Promise<Cursor | undefined> {
  const start = await file.read(0, START_HEADER_BYTES);
  if (crc32(start.subarray(12)) !== start.readUInt32LE(8)) throw damagedHeader();
  const size = Number(start.readBigUInt64LE(20));
  if (size === 0) return undefined;
  const stored = file.stream(START_HEADER_BYTES + Number(start.readBigUInt64LE(12)), size);
  const header = await gather(checked(stored, { size, crc: start.readUInt32LE(28) }), size);
  if (!header.has(ID.packedHeader)) return header;

  for (const { start, packedSize, coders, files } of readBlocks(header)) {
    const unpacked = unpack(file.stream(START_HEADER_BYTES + start, packedSize), coders);
    for (const stated of files) return gather(checked(unpacked, stated), stated.size);
  }
  throw damagedHeader();
}

async function gather(bytes: Bytes, size: number): Promise<Cursor> {
  if (size > LARGEST_HEADER) {
    throw new Damage(
      `the 7z's directory is over ${formatBytes(LARGEST_HEADER)}; deliver so many entries as a zip or a tar`,
    );
  }
  const whole = Buffer.allocUnsafe(size);
  let length = 0;
  for await (const piece of bytes) length += piece.copy(whole, length);
  return new Cursor(whole);
}
