import { crc32 } from 'node:zlib';
import type { Bytes } from './entry.ts';

/** What a reader of one format found wrong. It does not know where it is; `entriesOf` adds that. */
export class Damage extends Error {
  override readonly name = 'Damage';
}

export function cutShort(what: string): Damage {
  return new Damage(`the ${what} is cut short; it may not have been copied whole`);
}

export function encrypted(): Damage {
  return new Damage('it is encrypted; deliver it without a password');
}

/** Turns a decoding library's error into `Damage`. Our own errors and those of the disk pass through unchanged. */
export function asDamage(error: unknown, what: string): unknown {
  if (!(error instanceof Error) || error.name !== 'Error' || 'syscall' in error) return error;
  return new Damage(`the ${what} is damaged (${error.message})`, { cause: error });
}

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
