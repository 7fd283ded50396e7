import type { ByteReader } from './byte-reader.ts';
import { Damage } from './damage.ts';
import { isTarHeader } from './tar-header.ts';

export type Compression = 'gzip' | 'bzip2' | 'xz' | 'zstd';
export type Format = Compression | 'tar' | 'zip' | '7z' | HandedArchive | HandedCompression;

/** An archive that bsdtar reads for us. */
export interface HandedArchive {
  /** Completes "it is …". */
  readonly kind: string;
  /** A word in bsdtar's name for it. */
  readonly listedAs: string;
}

/** A compression that bsdcat undoes for us. */
export interface HandedCompression {
  readonly kind: string;
  readonly hasEndMark: boolean;
}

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

const HANDED_OVER: readonly (readonly [HandedArchive | HandedCompression, RegExp])[] = [
  [{ kind: 'a RAR archive', listedAs: 'RAR' }, /^Rar!\x1a\x07/],
  [{ kind: 'a cabinet archive', listedAs: 'CAB' }, /^MSCF\0\0\0\0/],
  [{ kind: 'a cpio archive', listedAs: 'cpio' }, /^(07070[12][0-9A-Fa-f]{104}|070707[0-7]{70})/],
  [{ kind: 'a cpio archive', listedAs: 'cpio' }, /^(\xc7q.{19}|q\xc7.{18})\0/s],
  [{ kind: 'an ar archive', listedAs: 'ar' }, /^!<arch>\n/],
  [{ kind: 'an LHA archive', listedAs: 'lha' }, /^..-l[hz][0-7ds]-[\s\S]{13}[\0-\x03]/s],
  [{ kind: 'packed with compress (.Z)', hasEndMark: false }, /^\x1f\x9d[\x89-\x90]/],
  [{ kind: 'packed with LZ4', hasEndMark: true }, /^\x04\x22\x4d\x18/],
  [{ kind: 'packed with lzip', hasEndMark: true }, /^LZIP\x01/],
  [
    { kind: 'packed with the old LZMA format', hasEndMark: true },
    /^\x5d\0\0(.[\0-\x0f]|\0\x10)(\xff{8}|.{5}\0\0\0)\0/s,
  ],
];

const KNOWN = [...READ, ...HANDED_OVER];

const ISO_IMAGE: HandedArchive = { kind: 'an ISO image', listedAs: 'ISO9660' };
const ISO_MARK = '\x01CD001';
const ISO_MARK_AT = 32_768;

const NOT_READ: readonly (readonly [string, RegExp])[] = [
  ['a StuffIt archive', /^(SIT!.{6}rLau|StuffIt[ !]\(c\))/s],
  ['a xar archive', /^xar!\0/],
  ['an ARJ archive', /^\x60\xea.[\0-\x0a].{6}\x02/s],
  ['packed with lzop', /^\x89LZO\0/],
  ['packed with Snappy', /^\xff\x06\0\0sNaPpY/],
  ['packed with an LZMA dictionary over 256 MiB', /^\x5d\0\0..(\xff{8}|.{5}\0\0\0)\0/s],
  ['encrypted', /^(-----BEGIN (PGP MESSAGE|AGE ENCRYPTED FILE)-----|Salted__|age-encryption\.org\/)/],
];

/**
 * Tells how a file is packed from its first bytes; `undefined` if it is not. It throws for packing that we know and
 * cannot open, since passing over that would lose the records inside.
 */
export async function formatOf(reader: ByteReader): Promise<Format | undefined> {
  const head = await reader.peek(HEAD_BYTES);
  // First, because a tar begins with a file name, and that may look like anything.
  if (isTarHeader(head)) return 'tar';
  const start = head.toString('latin1', 0, 110);
  const format = KNOWN.find(([, pattern]) => pattern.test(start))?.[0];
  if (format) return format;
  const refused = NOT_READ.find(([, pattern]) => pattern.test(start))?.[0];
  if (refused) throw new Damage(`it is ${refused}, which Accession cannot open; deliver it as a zip, a tar or a 7z`);
  if (/^\0{110}/.test(start)) {
    const longHead = await reader.peek(ISO_MARK_AT + ISO_MARK.length);
    if (longHead.toString('latin1', ISO_MARK_AT) === ISO_MARK) return ISO_IMAGE;
  }
  return /^ustar(\0| {2}\0)/.test(head.toString('latin1', 257, 265)) ? 'tar' : undefined;
}
