import { Damage } from './damage.ts';
import { isTarHeader } from './tar-header.ts';

export type Compression = 'gzip' | 'bzip2' | 'xz' | 'zstd';
export type Format = Compression | 'tar' | 'zip' | '7z';

export const HEAD_BYTES = 512;

// These match the first bytes, read as Latin-1.
const READ: readonly (readonly [Format, RegExp])[] = [
  ['zip', /^(PK00|PK\x07\x08)?PK(\x03\x04|\x05\x06)/],
  ['7z', /^7z\xbc\xaf\x27\x1c/],
  ['gzip', /^\x1f\x8b\x08/],
  ['bzip2', /^BZh[1-9](1AY&SY|\x17rE8P\x90)/],
  ['xz', /^\xfd7zXZ\0/],
  ['zstd', /^(\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)/],
];

const NOT_READ: readonly (readonly [string, RegExp])[] = [
  ['a RAR archive', /^Rar!\x1a\x07/],
  ['a cabinet archive', /^MSCF\0\0\0\0/],
  ['a cpio archive', /^(07070[12][0-9A-Fa-f]{104}|070707[0-7]{70})/],
  ['an LHA archive', /^..-l[hz][0-7ds]-[\s\S]{13}[\0-\x03]/s],
  ['a StuffIt archive', /^(SIT!.{6}rLau|StuffIt[ !]\(c\))/s],
  ['a xar archive', /^xar!\0/],
  ['packed with compress (.Z)', /^\x1f\x9d[\x89-\x90]/],
  ['packed with LZ4', /^\x04\x22\x4d\x18/],
  ['packed with lzip', /^LZIP\x01/],
  ['packed with lzop', /^\x89LZO\0/],
  ['packed with the old LZMA format', /^\x5d\0\0.\0(\xff{8}|.{5}\0\0\0)\0/s],
  ['encrypted', /^(-----BEGIN (PGP MESSAGE|AGE ENCRYPTED FILE)-----|Salted__|age-encryption\.org\/)/],
];

/**
 * Tells how a file is packed from its first bytes; `undefined` if it is not. It throws for packing that we know and
 * cannot open, since passing over that would lose the records inside.
 */
export function formatOf(head: Buffer): Format | undefined {
  // First, because a tar begins with a file name, and that may look like anything.
  if (isTarHeader(head)) return 'tar';
  const start = head.toString('latin1', 0, 110);
  const format = READ.find(([, pattern]) => pattern.test(start))?.[0];
  if (format) return format;
  const refused = NOT_READ.find(([, pattern]) => pattern.test(start))?.[0];
  if (refused) throw new Damage(`it is ${refused}, which Accession cannot open; deliver it as a zip, a tar or a 7z`);
  return /^ustar(\0| {2}\0)/.test(head.toString('latin1', 257, 265)) ? 'tar' : undefined;
}
