import type { ByteReader } from '../../byte-reader.ts';
import { cutShort } from '../../damage.ts';
import { Dictionary, damagedLzma } from './dictionary.ts';
import { RangeDecoder } from './range-decoder.ts';
import { SymbolDecoder } from './symbol-decoder.ts';

const INPUT_BYTES = 64 * 1024;
/** More input than any one symbol takes. */
const SYMBOL_BYTES = 64;

/** A plain LZMA stream of a known size, as in 7z and zip. Its properties are a byte and the dictionary's size. */
export async function* unlzma(reader: ByteReader, properties: Buffer, size: number): AsyncGenerator<Buffer> {
  const start = await reader.read(5);
  if (properties.length < 5 || start.length < 5) throw damagedLzma();
  const dictionary = new Dictionary(Math.min(properties.readUInt32LE(1), size));
  const symbols = new SymbolDecoder(properties.readUInt8(0), dictionary);
  const bits = new RangeDecoder(start);
  for (let left = size, ended = false; left > 0; ) {
    if (!ended && bits.position > bits.input.length - SYMBOL_BYTES) {
      const more = await reader.read(INPUT_BYTES);
      ended = more.length < INPUT_BYTES;
      bits.input = Buffer.concat([bits.input.subarray(bits.position), more]);
      bits.position = 0;
    }
    const piece = symbols.decode(bits, left, bits.input.length - (ended ? 0 : SYMBOL_BYTES));
    if (bits.position > bits.input.length) throw cutShort('LZMA data');
    left -= piece.length;
    yield piece;
  }
}

// An LZMA2 chunk's first byte. From COMPRESSED up, each step also does what those below it do.
const END = 0;
const STORED_AFTER_RESET = 1;
const STORED = 2;
const COMPRESSED = 0x80;
const NEW_STATE = 0xa0;
const NEW_PROPERTIES = 0xc0;
const NEW_DICTIONARY = 0xe0;

/** An LZMA2 stream, as in xz and 7z. It reads exactly to the stream's end. */
export async function* unlzma2(reader: ByteReader, properties: Buffer): AsyncGenerator<Buffer> {
  const sizeCode = properties[0] ?? Number.NaN;
  if (!(sizeCode <= 40)) throw damagedLzma();
  const dictionary = new Dictionary((2 | (sizeCode & 1)) * 2 ** ((sizeCode >> 1) + 11));
  const read = (length: number): Promise<Buffer> => reader.readWhole(length, 'LZMA data');
  let chunkProperties = Number.NaN;
  let symbols: SymbolDecoder | undefined;

  for (let kind = (await read(1)).readUInt8(); kind !== END; kind = (await read(1)).readUInt8()) {
    if (kind > STORED && kind < COMPRESSED) throw damagedLzma();
    if (kind === STORED_AFTER_RESET || kind >= NEW_DICTIONARY) {
      dictionary.reset();
      symbols = undefined;
    }
    if (kind < COMPRESSED) {
      yield* storedChunk(await read((await read(2)).readUInt16BE() + 1), dictionary);
      continue;
    }
    const sizes = await read(4);
    if (kind >= NEW_PROPERTIES) chunkProperties = (await read(1)).readUInt8();
    if (kind >= NEW_STATE) symbols = new SymbolDecoder(chunkProperties, dictionary);
    const input = await read(sizes.readUInt16BE(2) + 1);
    if (!symbols || input.length < 5) throw damagedLzma();
    yield* compressedChunk(input, ((kind & 0x1f) << 16) + sizes.readUInt16BE(0) + 1, symbols);
  }
}

function* storedChunk(input: Buffer, dictionary: Dictionary): Generator<Buffer> {
  for (let done = 0; done < input.length; ) {
    dictionary.putAll(input.subarray(done, done + dictionary.room));
    const piece = dictionary.flush();
    done += piece.length;
    yield piece;
  }
}

function* compressedChunk(input: Buffer, size: number, symbols: SymbolDecoder): Generator<Buffer> {
  const bits = new RangeDecoder(input);
  for (let left = size; left > 0; ) {
    const piece = symbols.decode(bits, left, input.length);
    left -= piece.length;
    if (bits.position > input.length || (left === 0 && bits.position < input.length)) throw damagedLzma();
    yield piece;
  }
}
