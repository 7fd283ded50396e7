import { pipeline, type Transform } from 'node:stream';
import { createGunzip, createInflateRaw } from 'node:zlib';
import { asDamage, cutShort } from '../damage.ts';
import type { Bytes } from '../member.ts';

const OPTIONS = { chunkSize: 256 * 1024 };

export function gunzip(packed: Bytes): Bytes {
  return through(createGunzip(OPTIONS), packed, 'gzip data');
}

export function inflate(packed: Bytes): Bytes {
  return through(createInflateRaw(OPTIONS), packed, 'deflate data');
}

async function* through(decoder: Transform, packed: Bytes, what: string): AsyncGenerator<Buffer> {
  try {
    // A failure on either side ends the decoder with that error, so the callback has nothing left to do.
    yield* pipeline(packed, decoder, () => {});
  } catch (error) {
    throw (error as { code?: string }).code === 'Z_BUF_ERROR' ? cutShort(what) : asDamage(error, what);
  }
}
