import { pipeline, type Transform } from 'node:stream';
import { createGunzip, createInflateRaw } from 'node:zlib';
import { ByteReader } from '../byte-reader.ts';
import { asDamage, cutShort, Damage } from '../damage.ts';
import type { Bytes } from '../entry.ts';

const OPTIONS = { chunkSize: 256 * 1024 };

/** Reads every member. */
export async function* gunzip(packed: Bytes): AsyncGenerator<Buffer> {
  let paddingStart = 0;
  const watched = (async function* (): AsyncGenerator<Buffer> {
    let position = 0;
    for await (const piece of packed) {
      const last = piece.findLastIndex((byte) => byte !== 0);
      if (last >= 0) paddingStart = position + last + 1;
      position += piece.length;
      yield piece;
    }
  })();
  const decoder = createGunzip(OPTIONS);
  yield* through(decoder, new ByteReader(watched).stream(), 'gzip data');
  // zlib takes a zero after a member for padding and stops with no error, even where more members follow.
  for await (const _rest of watched);
  if (paddingStart > decoder.bytesWritten) throw new Damage('the gzip data is damaged: it goes on after a gap');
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
