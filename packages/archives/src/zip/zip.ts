import { isUtf8 } from 'node:buffer';
import { inflateRawSync } from 'node:zlib';
import yauzl from 'yauzl';
import { ByteReader } from '../byte-reader.ts';
import { decode, type Method } from '../compression/decode.ts';
import { asDamage, checked, Damage, encrypted } from '../damage.ts';
import type { Member } from '../entry.ts';
import type { Seekable } from '../seekable.ts';
import { zipDirectory } from './directory.ts';

const LOCAL_HEADER = 0x04034b50;
const LOCAL_HEADER_BYTES = 30;
const UTF8_FLAG = 0x800;
/** Up to here, setting up a stream costs more than inflating. */
const SMALL_BYTES = 256 * 1024;

const STORED = 0;
const LZMA = 14;
const METHODS = new Map<number, Method>([
  [8, 'deflate'],
  [9, 'deflate64'],
  [12, 'bzip2'],
  [93, 'zstd'],
  [95, 'xz'],
]);

export async function* zipMembers(file: Seekable): AsyncGenerator<Member> {
  for await (const entry of zipDirectory(file.fork())) {
    const name = nameOf(entry);
    if (name.endsWith('/') && entry.uncompressedSize === 0) continue;
    yield {
      name,
      kind: isLink(entry) ? 'other' : 'file',
      modifiedAt: entry.getLastModDate(),
      content: checked(unpack(file, entry), { size: entry.uncompressedSize, crc: entry.crc32 }),
    };
  }
}

/** macOS and Linux write UTF-8 without saying so, and Windows writes CP437, which is hardly ever valid UTF-8. */
function nameOf({ generalPurposeBitFlag: flags, fileNameRaw, extraFields }: yauzl.Entry): string {
  return yauzl.getFileNameLowLevel(isUtf8(fileNameRaw) ? flags | UTF8_FLAG : flags, fileNameRaw, extraFields, false);
}

function isLink(entry: yauzl.Entry): boolean {
  const madeOnUnix = [3, 19].includes(entry.versionMadeBy >> 8);
  return madeOnUnix && entry.externalFileAttributes >>> 28 === 0xa;
}

async function* unpack(file: Seekable, entry: yauzl.Entry): AsyncGenerator<Buffer> {
  if (entry.isEncrypted()) throw encrypted();
  const { compressionMethod, compressedSize, uncompressedSize, relativeOffsetOfLocalHeader: offset } = entry;
  const header = await file.read(offset, LOCAL_HEADER_BYTES);
  if (header.readUInt32LE() !== LOCAL_HEADER) throw new Damage("it is not where the zip's directory says");
  const start = offset + LOCAL_HEADER_BYTES + header.readUInt16LE(26) + header.readUInt16LE(28);

  const method = METHODS.get(compressionMethod);
  if (compressionMethod === STORED || compressedSize === 0) {
    yield* file.stream(start, compressedSize);
  } else if (method === 'deflate' && Math.max(compressedSize, uncompressedSize) <= SMALL_BYTES) {
    yield inflateSmall(await file.read(start, compressedSize), uncompressedSize);
  } else if (method) {
    yield* decode(method, file.stream(start, compressedSize));
  } else if (compressionMethod === LZMA) {
    const { unlzma } = await import('../compression/lzma/lzma.ts');
    const reader = new ByteReader(file.stream(start, compressedSize));
    // The packer's version and the length of the properties come first.
    yield* unlzma(reader, (await reader.read(9)).subarray(4), uncompressedSize);
  } else {
    throw new Damage(`it is packed with zip method ${compressionMethod}, which Accession cannot open; use Deflate`);
  }
}

function inflateSmall(packed: Buffer, size: number): Buffer {
  try {
    return inflateRawSync(packed, { chunkSize: size + 64, maxOutputLength: size + 1 });
  } catch (error) {
    if (error instanceof RangeError) throw new Damage(`it is damaged: it has more than the stated ${size} bytes`);
    throw asDamage(error, 'deflate data');
  }
}
