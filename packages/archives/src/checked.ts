import { crc32 } from 'node:zlib';
import { Damage } from './damage.ts';
import type { Bytes } from './member.ts';

/** Passes the bytes on, and fails unless they have the size and the CRC-32 that the archive states. */
export async function* checked(
  bytes: Bytes,
  stated: { size: number; crc: number | undefined },
): AsyncGenerator<Buffer> {
  let size = 0;
  let crc = 0;
  for await (const piece of bytes) {
    size += piece.length;
    if (size > stated.size) throw new Damage(`it is damaged: it has more than the stated ${stated.size} bytes`);
    if (piece.length > 0) crc = crc32(piece, crc);
    yield piece;
  }
  if (size < stated.size) throw new Damage(`it is damaged: it has ${size} of the stated ${stated.size} bytes`);
  if (stated.crc !== undefined && crc !== stated.crc) throw new Damage('it is damaged: its checksum does not match');
}
