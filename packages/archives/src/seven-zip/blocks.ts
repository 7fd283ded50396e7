import { type Column, type Cursor, damagedHeader } from './cursor.ts';

export interface Coder {
  /** In hexadecimal. */
  readonly method: string;
  readonly properties: Buffer;
  readonly outputSize: number;
}

export interface Stated {
  readonly size: number;
  readonly crc: number | undefined;
}

/** Files that are packed as one stream. The format calls it a folder. */
export interface Block {
  /** Counted from the end of the archive's first header. */
  readonly start: number;
  readonly packedSize: number;
  /** In the order of unpacking. */
  readonly coders: readonly Coder[];
  /** To be read through before the next block is asked for. */
  readonly files: Iterable<Stated>;
}

interface Packing {
  readonly coders: readonly Omit<Coder, 'outputSize'>[];
  /** Indexes of `coders`, in the order of unpacking. */
  readonly order: readonly number[];
  readonly packedStreams: number;
}

const ID = { end: 0, pack: 6, unpack: 7, files: 8, size: 9, crc: 10, block: 11, outputSize: 12, fileCount: 13 };
const MOST_CODERS = 32;

/** Reads the part of a header that says where the packed bytes are and how they are packed. */
export function readBlocks(header: Cursor): Iterable<Block> {
  if (header.has(ID.end)) return [];
  const { start, nextPackedSize } = readPackedStreams(header);

  header.expect(ID.unpack);
  header.expect(ID.block);
  const count = header.number();
  header.expect(0);
  const packings = header.fork();
  let coderCount = 0;
  for (let index = 0; index < count; index++) coderCount += readPacking(header).coders.length;
  header.expect(ID.outputSize);
  const nextOutputSize = header.column(coderCount, readNumber);
  const crcs = header.has(ID.crc) ? header.fork() : undefined;
  if (crcs) header.optionals(count, 4);
  header.expect(ID.end);

  const nextFiles = readFiles(header, count, () => crcs?.fork().optionals(count, 4) ?? (() => undefined));
  header.expect(ID.end);

  return (function* (): Generator<Block> {
    for (let index = 0, position = start; index < count; index++) {
      const { coders, order, packedStreams } = readPacking(packings);
      const sized = coders.map((coder) => ({ ...coder, outputSize: nextOutputSize() }));
      const ordered = order.flatMap((place) => sized[place] ?? []);
      let packedSize = 0;
      for (let stream = 0; stream < packedStreams; stream++) packedSize += nextPackedSize();
      yield { start: position, packedSize, coders: ordered, files: nextFiles(ordered.at(-1)?.outputSize ?? 0) };
      position += packedSize;
    }
  })();
}

function readPackedStreams(header: Cursor): { start: number; nextPackedSize: Column<number> } {
  header.expect(ID.pack);
  const start = header.number();
  const count = header.number();
  header.expect(ID.size);
  const nextPackedSize = header.column(count, readNumber);
  if (header.has(ID.crc)) header.optionals(count, 4);
  header.expect(ID.end);
  return { start, nextPackedSize };
}

function readPacking(header: Cursor): Packing {
  const count = header.number();
  if (count < 1 || count > MOST_CODERS) throw damagedHeader();
  let inputs = 0;
  const coders = Array.from({ length: count }, () => {
    const flags = header.byte();
    const method = header.bytes(flags & 0x0f).toString('hex');
    inputs += flags & 0x10 ? header.number() : 1;
    if (flags & 0x10) header.expect(1);
    return { method, properties: header.bytes(flags & 0x20 ? header.number() : 0) };
  });
  // Which coder feeds which input. With one input each, as all that we open have, they form a chain.
  const feeders = new Map(coders.slice(1).map(() => [header.number(), header.number()]));
  const packedStreams = inputs - feeders.size;
  if (packedStreams > 1) header.column(packedStreams, readNumber);
  const order: number[] = [];
  let place: number | undefined = coders.findIndex((_, index) => ![...feeders.values()].includes(index));
  for (; place !== undefined && order.length < count; place = feeders.get(place)) order.unshift(place);
  return { coders, order, packedStreams };
}

/** Gives a function from each block's size to its files. The last file's size is what the others leave. */
function readFiles(
  header: Cursor,
  blocks: number,
  blockCrcs: () => Column<Buffer | undefined>,
): (blockSize: number) => Iterable<Stated> {
  const listed = header.has(ID.files);
  const counts = listed && header.has(ID.fileCount) ? header.fork() : undefined;
  let sizeCount = 0;
  let crcCount = 0;
  for (let index = 0, nextBlockCrc = blockCrcs(); index < blocks; index++) {
    const count = counts ? header.number() : 1;
    sizeCount += Math.max(count - 1, 0);
    crcCount += nextBlockCrc() && count === 1 ? 0 : count;
  }
  const nextSize = listed && header.has(ID.size) ? header.column(sizeCount, readNumber) : undefined;
  const nextCrc = listed && header.has(ID.crc) ? header.optionals(crcCount, 4) : undefined;
  if (listed) header.expect(ID.end);

  const nextBlockCrc = blockCrcs();
  return function* (blockSize) {
    const count = counts?.number() ?? 1;
    const blockCrc = nextBlockCrc();
    for (let index = 0, left = blockSize; index < count; index++) {
      const size = index === count - 1 ? left : nextSize?.();
      if (size === undefined || size > left) throw damagedHeader();
      left -= size;
      yield { size, crc: (blockCrc && count === 1 ? blockCrc : nextCrc?.())?.readUInt32LE() };
    }
  };
}

function readNumber(cursor: Cursor): number {
  return cursor.number();
}
