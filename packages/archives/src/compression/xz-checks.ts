import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { Damage } from '../damage.ts';

export interface Check {
  update(bytes: Buffer): unknown;
  /** As it stands in the file. */
  digest(): Buffer;
}

/** The checksum of one block, of the kind that its stream's header names. */
export function newCheck(kind: number): Check {
  if (kind === 0) return { update: () => {}, digest: () => Buffer.alloc(0) };
  if (kind === 1) return newCrc32();
  if (kind === 4) return newCrc64();
  if (kind === 10) return createHash('sha256');
  throw new Damage(`the xz data has a checksum of kind ${kind}, which Accession cannot verify`);
}

export function newCrc32(): Check {
  let crc = 0;
  return {
    update: (bytes) => {
      if (bytes.length > 0) crc = crc32(bytes, crc);
    },
    digest: () => littleEndian(crc),
  };
}

const CRC64_POLYNOMIAL = 0xc96c5795d7870f42n;
const CRC64 = Array.from({ length: 256 }, (_, byte) => {
  let value = BigInt(byte);
  for (let bit = 0; bit < 8; bit++) value = (value >> 1n) ^ (value & 1n ? CRC64_POLYNOMIAL : 0n);
  return value;
});
// In halves, since a BigInt for each byte would be far too slow.
const CRC64_LOW = Int32Array.from(CRC64, (value) => Number(value & 0xffffffffn));
const CRC64_HIGH = Int32Array.from(CRC64, (value) => Number(value >> 32n));

function newCrc64(): Check {
  let crc: [number, number] = [-1, -1];
  return {
    update: (bytes) => {
      let [low, high] = crc;
      for (let index = 0; index < bytes.length; index++) {
        const row = (low ^ (bytes[index] as number)) & 0xff;
        low = ((low >>> 8) | (high << 24)) ^ (CRC64_LOW[row] as number);
        high = (high >>> 8) ^ (CRC64_HIGH[row] as number);
      }
      crc = [low, high];
    },
    digest: () => Buffer.concat(crc.map((half) => littleEndian(~half))),
  };
}

function littleEndian(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeInt32LE(value | 0);
  return bytes;
}
