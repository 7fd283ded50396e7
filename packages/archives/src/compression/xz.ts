/*
 * The xz format, around the LZMA2 decoder in lzma/.
 *
 * The package xz-decompress (0.2.3) cannot take its place. It refuses SHA-256 checksums, the x86 and Delta filters and a
 * dictionary of 128 MiB. It decodes one stream at a time in a process, so it hangs on an xz inside an xz. It also has no
 * way to read the bare LZMA of 7z and zip.
 */
import { crc32 } from 'node:zlib';
import { ByteReader } from '../byte-reader.ts';
import { Damage } from '../damage.ts';
import type { Bytes } from '../entry.ts';
import { undoDelta, undoX86 } from './filters.ts';
import { unlzma2 } from './lzma/lzma.ts';
import { newCheck, newCrc32 } from './xz-checks.ts';

const MAGIC = Buffer.from('\xfd7zXZ\0', 'latin1');
const PADDING = Buffer.alloc(4);
const LZMA2 = 0x21;
const FILTERS = new Map([
  [0x03, undoDelta],
  [0x04, undoX86],
]);

/** Reads every stream. Each is a header, blocks, an index of the blocks and a footer. */
export async function* unxz(packed: Bytes): AsyncGenerator<Buffer> {
  const reader = new ByteReader(packed);
  for (let next = await reader.peek(4); next.length > 0; next = await reader.peek(4)) {
    if (next.equals(PADDING)) {
      await reader.read(4);
      continue;
    }
    const header = await read(reader, 12);
    expect(header.subarray(0, 6).equals(MAGIC));
    const flags = withoutCrc(header.subarray(6));
    const blocks = { count: 0, bytes: 0 };
    for (; (await reader.peek(1))[0] !== 0; blocks.count++) {
      const bytes = yield* block(reader, flags.readUInt16BE());
      blocks.bytes += bytes;
    }
    await checkIndex(reader, blocks);
    const footer = await read(reader, 12);
    expect(footer.readUInt32LE() === crc32(footer.subarray(4, 10)) && footer.toString('latin1', 10) === 'YZ');
  }
}

/** Returns how many bytes it gave. */
async function* block(reader: ByteReader, checkKind: number): AsyncGenerator<Buffer, number> {
  const start = reader.position;
  const headerWords = ((await reader.peek(1))[0] ?? 0) + 1;
  const header = withoutCrc(await read(reader, 4 * headerWords));
  const check = newCheck(checkKind);
  let size = 0;
  for await (const piece of unfiltered(reader, header)) {
    check.update(piece);
    size += piece.length;
    yield piece;
  }
  await read(reader, -(reader.position - start) & 3);
  const digest = check.digest();
  const stated = await read(reader, digest.length);
  if (!stated.equals(digest)) throw new Damage('the xz data is damaged: its checksum does not match');
  return size;
}

/** A block's header lists its filters in the order of packing, so LZMA2 comes last. */
function unfiltered(reader: ByteReader, header: Buffer): Bytes {
  const flags = header[1] ?? 0;
  let position = 2;
  for (const hasSize of [flags & 0x40, flags & 0x80]) {
    while (hasSize && (header[position++] ?? 0) >= 0x80);
  }
  const filters = Array.from({ length: (flags & 3) + 1 }, () => {
    const [id = 0, length = 0] = header.subarray(position);
    position += 2 + length;
    return { id, properties: header.subarray(position - length, position) };
  });
  const last = filters.pop();
  expect(last?.id === LZMA2);
  return filters.reduceRight<Bytes>(
    (bytes, { id, properties }) => {
      const undo = FILTERS.get(id);
      if (!undo) throw new Damage(`it is packed with xz filter ${id}, which Accession cannot open; use no filter`);
      return undo(bytes, properties);
    },
    unlzma2(reader, last.properties),
  );
}

/** Each block has its own checksum, so this is what shows that a whole block is missing. */
async function checkIndex(reader: ByteReader, blocks: { count: number; bytes: number }): Promise<void> {
  const start = reader.position;
  const crc = newCrc32();
  const number = async (): Promise<number> => {
    for (let value = 0, scale = 1; ; scale *= 0x80) {
      const byte = await read(reader, 1);
      crc.update(byte);
      value += (byte.readUInt8() & 0x7f) * scale;
      if (byte.readUInt8() < 0x80) return value;
    }
  };
  expect((await number()) === 0 && (await number()) === blocks.count);
  let bytes = 0;
  for (let index = 0; index < blocks.count; index++) {
    await number();
    bytes += await number();
  }
  crc.update(await read(reader, -(reader.position - start) & 3));
  expect(bytes === blocks.bytes && crc.digest().equals(await read(reader, 4)));
}

function read(reader: ByteReader, length: number): Promise<Buffer> {
  return reader.readWhole(length, 'xz data');
}

function withoutCrc(bytes: Buffer): Buffer {
  const content = bytes.subarray(0, -4);
  expect(crc32(content) === bytes.readUInt32LE(content.length));
  return content;
}

function expect(condition: boolean): asserts condition {
  if (!condition) throw new Damage('the xz data is damaged');
}
