import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';

// This quality takes records to about a quarter of their size, in less time than the quickest deflate needs.
const QUALITY = 1;

/** For a column that holds the texts of many records. */
export function compressed(bytes: Uint8Array): Buffer {
  return brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: QUALITY } });
}

export function decompressed(bytes: Uint8Array): Buffer {
  // With room for all of it, the result need not be joined from many pieces.
  return brotliDecompressSync(bytes, { chunkSize: Math.max(8 * bytes.length, constants.Z_MIN_CHUNK) });
}
