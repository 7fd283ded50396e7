/*
 * bsdtar reads an archive three times: for the names and sizes, for the exact times, and for the contents, which it
 * writes end to end and which are cut apart by those sizes. Having it convert the archive to a tar would be one pass, but
 * that drops the members of an ar and the content of a cpio's hard links, with status 0.
 *
 * bsdtar chooses the format by itself. One of its formats, mtree, names files of this machine, which it opens when it
 * converts. So the pass for the times comes only after the listing has shown the format that we expected.
 */
import { ByteReader } from '../byte-reader.ts';
import { cutShort, Damage } from '../damage.ts';
import type { Bytes, Member } from '../entry.ts';
import type { HandedArchive } from '../formats.ts';
import type { Limits } from '../limits.ts';
import type { Seekable } from '../seekable.ts';
import { type Listed, linesOf, parseListed, parseTimes, withHardLinks } from './listing.ts';
import { damaged, outputOf } from './program.ts';

const LIST = ['-tvvPf', '-', '--numeric-owner'];
const TIMES = ['-cPf', '-', '--format', 'mtree', '--options', '!all,time', '@-'];
const CONTENTS = ['-xOPf', '-'];

/** An ar has no end mark, and bsdtar ignores half a header. So we add a last member, which it finds only in a whole ar. */
const AR_END = 'end-of-this-ar';
const AR_END_HEADER = `${`${AR_END}/`.padEnd(16)}${'0'.padEnd(12)}0     0     100644  ${'0'.padEnd(10)}\`\n`;
const AR_TABLES = /^(\/|\/\/|\/SYM64\/?|__\.SYMDEF( SORTED)?)$/;

export async function* bsdtarMembers(
  file: Seekable,
  format: HandedArchive,
  limits: Limits,
  signal: AbortSignal | undefined,
): AsyncGenerator<Member> {
  const isAr = format.listedAs === 'ar';
  async function* input(): Bytes {
    yield* file.stream();
    if (isAr) yield Buffer.from(AR_END_HEADER);
  }
  const bsdtar = (args: readonly string[]): Bytes =>
    outputOf({ program: 'bsdtar', args, kind: format.kind, signal }, input());

  const entries = await entriesListed(bsdtar(LIST), format, limits);
  if (isAr && entries.pop()?.name !== AR_END) throw cutShort('ar');
  // An mtree cannot hold every set of names. The entries then get the time of their archive.
  const timeOf = await parseTimes(bsdtar(TIMES)).catch((error: unknown) => {
    if (!(error instanceof Damage)) throw error;
  });

  const contents = new ByteReader(bsdtar(CONTENTS));
  const mismatch = damaged(format.kind, 'its entries do not have the sizes that it states');
  async function* contentOf(size: number): Bytes {
    const end = contents.position + size;
    yield* contents.stream(size);
    if (contents.position < end) throw mismatch;
  }
  try {
    for (const { name, kind, size } of entries) {
      if (kind === 'folder' || (isAr && AR_TABLES.test(name))) for await (const _unused of contentOf(size));
      else yield { name, kind, modifiedAt: timeOf?.(name), content: contentOf(size) };
    }
    if (await contents.next()) throw mismatch;
  } finally {
    await contents.close();
  }
}

/** Listing may unpack each entry, so the limits apply to what it states. */
async function entriesListed(output: Bytes, { kind, listedAs }: HandedArchive, limits: Limits): Promise<Listed[]> {
  const entries: Listed[] = [];
  let [files, bytes] = [0, 0];
  let summary = '';
  for await (const line of linesOf(output, (begun) => limits.checkStated(0, bytes + (parseListed(begun)?.size ?? 0)))) {
    if (summary) throw damaged(kind, 'its list of entries cannot be read');
    const entry = parseListed(line);
    if (entry) entries.push(entry);
    else summary = line;
    if (entry && entry.kind !== 'folder' && entry.name !== AR_END && !AR_TABLES.test(entry.name)) files++;
    bytes += entry?.size ?? 0;
    limits.checkStated(files, bytes);
  }
  if (!new RegExp(`^Archive Format: (.* )?${listedAs}.*, +Compression: none$`, 'i').test(summary)) {
    throw damaged(kind, 'bsdtar takes it for another format');
  }
  return withHardLinks(entries);
}
