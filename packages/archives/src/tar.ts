import type { ByteReader } from './byte-reader.ts';
import { cutShort, Damage } from './damage.ts';
import type { Member } from './entry.ts';
import { BLOCK_BYTES, parsePaxHeader, parseTarHeader, type TarHeader, tarText } from './tar-header.ts';

const EMPTY_BLOCK = Buffer.alloc(BLOCK_BYTES);
const LONGEST_EXTENSION = 16 * 1024 * 1024;

const PAX = 'xX';
const LONG_NAME = 'L';
/** A long link name, a global pax header, a volume label, a listed folder: nothing that we use. */
const PASSED_OVER = 'KgVD';
const FOLDER = '5';
/** Links, devices and pipes. POSIX says that any unknown type is read as a file. */
const WITHOUT_CONTENT = '12346';

/**
 * The members of a v7, ustar, GNU or pax archive. The tar libraries take an archive that is cut between two entries
 * for a whole one, which is the very fault that we must not miss.
 */
export async function* tarMembers(reader: ByteReader): AsyncGenerator<Member> {
  let extended = new Map<string, string>();
  for (let header = await nextHeader(reader); header; header = await nextHeader(reader)) {
    if (PAX.includes(header.type)) {
      extended = parsePaxHeader(await readExtension(reader, header));
    } else if (header.type === LONG_NAME) {
      extended.set('path', tarText(await readExtension(reader, header)));
    } else if (PASSED_OVER.includes(header.type)) {
      await readExtension(reader, header);
      if (header.type === 'D') extended.clear();
    } else {
      const member = memberOf(reader, header, extended);
      extended.clear();
      if (member) yield member;
    }
  }
}

/** It reads on past an end mark, so that nothing is lost of tars that were joined with `cat`. */
async function nextHeader(reader: ByteReader): Promise<TarHeader | undefined> {
  for (let emptyBlocks = 0; ; emptyBlocks++) {
    const block = await reader.read(BLOCK_BYTES);
    const empty = block.equals(EMPTY_BLOCK.subarray(0, block.length));
    if (block.length < BLOCK_BYTES) {
      if (empty && emptyBlocks > 0) return undefined;
      throw cutShort('tar');
    }
    if (!empty) return parseTarHeader(block);
  }
}

function memberOf(reader: ByteReader, header: TarHeader, extended: Map<string, string>): Member | undefined {
  const name = extended.get('GNU.sparse.name') || extended.get('path') || header.name;
  const size = Number(extended.get('size') || header.size);
  if (!Number.isSafeInteger(size) || size < 0) throw new Damage('the tar has a damaged pax header');
  if (header.type === FOLDER || (name.endsWith('/') && size === 0)) return undefined;
  if (header.type === 'M') throw new Damage(`${name} continues from another volume; deliver the tar in one piece`);
  if (header.type === 'S' || extended.has('GNU.sparse.size') || extended.has('GNU.sparse.major')) {
    throw new Damage(`${name} is stored as a sparse file; make the tar without --sparse`);
  }
  const kind = WITHOUT_CONTENT.includes(header.type) ? 'other' : 'file';
  const modifiedAt = new Date(1000 * Number(extended.get('mtime') || header.modifiedSeconds));
  return { name, kind, modifiedAt, content: contentOf(reader, kind === 'file' ? size : 0) };
}

async function* contentOf(reader: ByteReader, size: number): AsyncGenerator<Buffer> {
  for (let left = size; left > 0; ) {
    const piece = await reader.next(left);
    if (!piece) throw cutShort('tar');
    left -= piece.length;
    yield piece;
  }
  await reader.read(paddingAfter(size));
}

async function readExtension(reader: ByteReader, { size }: TarHeader): Promise<Buffer> {
  if (size > LONGEST_EXTENSION) throw new Damage(`the tar has a header of ${size} bytes, which cannot be right`);
  return (await reader.readWhole(size + paddingAfter(size), 'tar')).subarray(0, size);
}

function paddingAfter(size: number): number {
  return (BLOCK_BYTES - (size % BLOCK_BYTES)) % BLOCK_BYTES;
}
