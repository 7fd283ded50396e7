import { isUtf8 } from 'node:buffer';
import { Damage } from './damage.ts';

export const BLOCK_BYTES = 512;

export interface TarHeader {
  readonly name: string;
  /** The type flag, as POSIX and GNU tar define it. */
  readonly type: string;
  readonly size: number;
  readonly modifiedSeconds: number;
}

/** The oldest tars have no magic, so a header is known by its checksum alone. */
export function isTarHeader(block: Buffer): boolean {
  // The checksum ends in a NUL or a space. A MARC directory has a digit there.
  if (block.length < BLOCK_BYTES || (block[155] as number) > 0x20) return false;
  const stated = numberAt(block, 148, 8);
  if (!(stated > 0)) return false;
  let sum = 0;
  let highBytes = 0;
  for (let index = 0; index < BLOCK_BYTES; index++) {
    const byte = index >= 148 && index < 156 ? 0x20 : (block[index] as number);
    sum += byte;
    highBytes += byte >> 7;
  }
  // Some old writers summed signed bytes.
  return stated === sum || stated === sum - 256 * highBytes;
}

export function parseTarHeader(block: Buffer): TarHeader {
  const size = numberAt(block, 124, 12);
  if (!isTarHeader(block) || !(size >= 0)) throw new Damage('the tar has a damaged header');
  // GNU tar keeps other things where ustar has the prefix.
  const prefix = block.toString('latin1', 257, 263) === 'ustar\0' ? tarText(block.subarray(345, 500)) : '';
  const name = tarText(block.subarray(0, 100));
  return {
    name: prefix ? `${prefix}/${name}` : name,
    type: block.toString('latin1', 156, 157),
    size,
    modifiedSeconds: numberAt(block, 136, 12),
  };
}

/** Reads the lines of a pax header, each of which is "LENGTH key=value". */
export function parsePaxHeader(bytes: Buffer): Map<string, string> {
  const values = new Map<string, string>();
  for (let start = 0; start < bytes.length && bytes[start] !== 0; ) {
    const space = bytes.indexOf(' ', start);
    const equals = bytes.indexOf('=', space);
    const end = start + Number(bytes.toString('latin1', start, space));
    if (!(start < space && space < equals && equals < end && bytes[end - 1] === 0x0a)) {
      throw new Damage('the tar has a damaged pax header');
    }
    values.set(bytes.toString('utf8', space + 1, equals), tarText(bytes.subarray(equals + 1, end - 1)));
    start = end;
  }
  return values;
}

/** Text up to the first NUL. A tar does not say how it is encoded. */
export function tarText(field: Buffer): string {
  const end = field.indexOf(0);
  const bytes = end < 0 ? field : field.subarray(0, end);
  return bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1');
}

/** Octal digits, or GNU's base 256 for what does not fit them. `NaN` if it is neither. */
function numberAt(block: Buffer, start: number, length: number): number {
  if (block[start] === 0x80 || block[start] === 0xff) return Number(block.readBigInt64BE(start + length - 8));
  const digits = /^ *([0-7]*) *(?:\0|$)/.exec(block.toString('latin1', start, start + length))?.[1];
  return digits === undefined ? Number.NaN : Number.parseInt(digits || '0', 8);
}
