import type { Bytes } from '../entry.ts';
import { gunzip, inflate } from './zlib.ts';

const DECODERS = {
  gzip: async () => gunzip,
  deflate: async () => inflate,
  deflate64: async () => (await import('./deflate64.ts')).inflate64,
  bzip2: async () => (await import('./bzip2.ts')).bunzip2,
  xz: async () => (await import('./xz.ts')).unxz,
  zstd: async () => (await import('./zstd.ts')).unzstd,
} satisfies Record<string, () => Promise<(packed: Bytes) => Bytes>>;

export type Method = keyof typeof DECODERS;

/** Unpacks a stream. The decoder is loaded when the first byte is asked for. */
export async function* decode(method: Method, packed: Bytes): AsyncGenerator<Buffer> {
  yield* (await DECODERS[method]())(packed);
}
