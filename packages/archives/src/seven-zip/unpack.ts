import { ByteReader } from '../byte-reader.ts';
import { decode } from '../compression/decode.ts';
import { undoDelta, undoX86 } from '../compression/filters.ts';
import { unlzma, unlzma2 } from '../compression/lzma/lzma.ts';
import { Damage, encrypted } from '../damage.ts';
import type { Bytes } from '../entry.ts';
import type { Coder } from './blocks.ts';

const AES = '06f10701';

const METHODS: Readonly<Record<string, (input: Bytes, coder: Coder) => Bytes>> = {
  '00': (input) => input,
  '03': (input, { properties }) => undoDelta(input, properties),
  '21': (input, { properties }) => unlzma2(new ByteReader(input), properties),
  '030101': (input, { properties, outputSize }) => unlzma(new ByteReader(input), properties, outputSize),
  '03030103': (input) => undoX86(input),
  '040108': (input) => decode('deflate', input),
  '040109': (input) => decode('deflate64', input),
  '040202': (input) => decode('bzip2', input),
  '04f71101': (input) => decode('zstd', input),
};

const NOT_READ: Readonly<Record<string, string>> = { '030401': 'PPMd', '0303011b': 'BCJ2', '0a': 'the ARM64 filter' };

/** Runs a block's packed bytes through its coders. */
export async function* unpack(packed: Bytes, coders: readonly Coder[]): AsyncGenerator<Buffer> {
  if (coders.some(({ method }) => method === AES)) throw encrypted();
  let bytes = packed;
  for (const coder of coders) {
    const undo = METHODS[coder.method];
    const name = NOT_READ[coder.method] ?? `7z method ${coder.method}`;
    if (!undo) throw new Damage(`it is packed with ${name}, which Accession cannot open; use LZMA2 and no filter`);
    bytes = undo(bytes, coder);
  }
  yield* bytes;
}
