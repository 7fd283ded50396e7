import { crc32, gzipSync } from 'node:zlib';
import { collect, hasTool } from '@accession/testing';
import { describe, expect, test } from 'vitest';
import { entriesIn, MODIFIED, noise, packed, prose, read, summaryOf } from './deliveries.ts';
import { numbers, zipOf } from './zip-writer.ts';

const hasTools = ['zip', '7z', 'bsdtar', 'xz', 'zstd', 'bzip2'].every(hasTool);

const FILES = {
  'a.xml': '<a/>',
  'empty.xml': '',
  'march/é中.xml': prose(20_000),
  'noise.bin': noise(150_000),
  'zeros.bin': Buffer.concat([Buffer.from('x'), Buffer.alloc(700_000)]),
  // Dense in what the x86 filter takes for calls.
  'program.bin': Buffer.from(noise(100_000).map((byte) => [0xe8, 0xe9, 0, 0xff, byte][byte % 5])),
};

describe.skipIf(!hasTools)('what the packing tools make', () => {
  test.each([
    'zip -qr $OUT *',
    'zip -qr0 $OUT *',
    'zip -qr -fz $OUT *',
    'zip -qr - * | cat > $OUT',
    'zip -qr -Z bzip2 $OUT *',
    '7z a -tzip -mm=Deflate64 $OUT *',
    '7z a -tzip -mm=LZMA $OUT *',
    'bsdtar --format v7 -cf $OUT *',
    'bsdtar --format ustar -cf $OUT *',
    'bsdtar --format gnutar -cf $OUT *',
    'bsdtar --format pax -cf $OUT *',
    'bsdtar -czf - * > $OUT',
    'bsdtar -cf - * | bzip2 -1 > $OUT',
    'bsdtar -cf - * | xz > $OUT',
    'bsdtar -cf - * | xz -0 -T2 --block-size=300000 -C sha256 > $OUT',
    'bsdtar -cf - * | xz --x86 --delta=dist=3 --lzma2=dict=4KiB,lc=1,lp=2,pb=4 -C crc32 > $OUT',
    'bsdtar -cf - * | zstd > $OUT',
    'bsdtar -cf - * | split -b 500000 --filter gzip > $OUT',
    'bsdtar -cf - * | split -b 500000 --filter bzip2 > $OUT',
    'bsdtar -cf - * | split -b 500000 --filter "xz -0; head -c 8 /dev/zero" > $OUT',
    'bsdtar -cf - * | split -b 500000 --filter zstd > $OUT',
    '7z a -t7z $OUT *',
    '7z a -t7z -ms=off -mhc=off -mx=1 $OUT *',
    '7z a -t7z -m0=LZMA:d=64k $OUT *',
    '7z a -t7z -m0=Copy $OUT *',
    '7z a -t7z -m0=BZip2 $OUT *',
    '7z a -t7z -m0=Deflate $OUT *',
    '7z a -t7z -mf=BCJ -mx=1 $OUT *',
    '7z a -t7z -mf=Delta:4 -mx=1 $OUT *',
    'bsdtar --format 7zip -cf $OUT *',
  ])('%s', async (command) => {
    expect(await read(packed(FILES, command))).toEqual(summaryOf(FILES));
  });

  test.each(['gzip', 'bzip2', 'xz', 'zstd'])('one file under %s is one entry, named after it', async (tool) => {
    const delivery = packed({ a: 'one record' }, `${tool} < a > $OUT`);
    expect(await read(delivery, { name: 'books.mrc.gz' })).toEqual({ 'books.mrc': 'one record' });
  });

  test.each(['ustar', 'gnutar', 'pax'])('a %s tar keeps a name of over 100 bytes', async (format) => {
    const files = { [`${'folder/'.repeat(20)}é中.xml`]: '<a/>', 'z.xml': '<z/>' };
    expect(await read(packed(files, `bsdtar --format ${format} -cf $OUT *`))).toEqual(files);
  });

  test('tars that were joined end to end give the entries of both', async () => {
    const files = { a: 'first', b: 'second' };
    expect(await read(packed(files, '(bsdtar -cf - a; bsdtar -cf - b) > $OUT'))).toEqual(files);
  });

  test.each(['zip -qy $OUT *', 'bsdtar -cf $OUT *', 'bsdtar --format 7zip -cf $OUT *'])(
    'a symbolic link is an entry without content: %s',
    async (command) => {
      expect(await read(packed({ a: 'text' }, `ln -s a link; ${command}`))).toEqual({ a: 'text', link: 'other' });
    },
  );

  test.each(['zip -q $OUT a', 'bsdtar -cf $OUT a', '7z a -t7z $OUT a'])(
    'an entry has its time: %s',
    async (command) => {
      expect(await collect(entriesIn(packed({ a: 'text' }, command)))).toMatchObject([{ modifiedAt: MODIFIED }]);
    },
  );

  test.each([
    ['zstd', 93],
    ['xz', 95],
  ])('a zip entry may be packed with %s', async (tool, method) => {
    const content = packed({ a: 'text' }, `${tool} < a > $OUT`);
    expect(await read(zipOf([{ name: 'a', method, content, plain: Buffer.from('text') }]))).toEqual({ a: 'text' });
  });

  test('archives inside archives are opened, whatever their kinds and names', async () => {
    const inner = packed({ 'a.xml': '<a/>', 'b.xml.gz': gzipSync('<b/>') }, '7z a -t7z $OUT *');
    const middle = packed({ inner, 'c.xml.xz': packed({ c: '<c/>' }, 'xz < c > $OUT') }, 'bsdtar -cJf $OUT *');
    expect(await read(zipOf([{ name: 'middle.dat', content: middle }]))).toEqual({
      'middle.dat › inner › a.xml': '<a/>',
      'middle.dat › inner › b.xml.gz': '<b/>',
      'middle.dat › c.xml.xz': '<c/>',
    });
  });
});

describe('names in a zip', () => {
  const unicodePath = (plain: string, name: string) => {
    const field = Buffer.concat([numbers(1, 1), numbers(4, crc32(plain)), Buffer.from(name)]);
    return Buffer.concat([numbers(2, 0x7075, field.length), field]);
  };

  test.each([
    ['é中.xml', { name: 'é中.xml', flags: 0x800 }],
    ['é中.xml', { name: 'é中.xml' }],
    ['Ölfässer.xml', { name: Buffer.from('\x99lf\x84sser.xml', 'latin1') }],
    ['€.xml', { name: '_.xml', extra: unicodePath('_.xml', '€.xml') }],
    ['march/a.xml', { name: 'march\\a.xml' }],
    ['a\ufffd.xml', { name: 'a\0.xml' }],
    ['../../a.xml', { name: '../../a.xml' }],
  ])('%s, case %#', async (name, file) => {
    expect(await read(zipOf([file]))).toEqual({ [name]: '' });
  });
});

test('a zip whose count of 65,540 entries has wrapped to 4 gives them all', async () => {
  const zip = zipOf(Array.from({ length: 65_540 }, (_, index) => ({ name: `${index}` })));
  expect(zip.readUInt16LE(zip.length - 12)).toBe(4);
  expect(await collect(entriesIn(zip))).toHaveLength(65_540);
});

test.each(['\0'.repeat(300), '</html>\n'])('a zip with bytes after its end is read, case %#', async (after) => {
  expect(await read(Buffer.concat([zipOf([{ name: 'a', content: 'x' }]), Buffer.from(after)]))).toEqual({ a: 'x' });
});

test.each(['123', '', 'BZh is how this line begins', 'PK'])('the bare file "%s" is its own entry', async (text) => {
  expect(await read(text)).toEqual({ '': text });
});

test('an archive inside the delivery stays whole if it is not to be opened', async () => {
  const inner = zipOf([{ name: 'a', content: prose(10) }]);
  const found = await read(gzipSync(zipOf([{ name: 'inner.zip', content: inner }])), { openNested: false });
  expect(found).toEqual(summaryOf({ 'inner.zip': inner }));
});

test.each([
  ['a.docx', [{ name: '[Content_Types].xml' }, { name: '_rels/.rels' }, { name: 'word/document.xml' }]],
  ['a.xlsx', [{ name: 'xl/styles.xml' }, { name: 'xl/workbook.xml' }, { name: '[Content_Types].xml' }]],
  ['a.odt', [{ name: 'mimetype', content: 'application/vnd.oasis.opendocument.text' }, { name: 'manifest.rdf' }]],
])('the office document %s is one entry', async (name, parts) => {
  const content = zipOf(parts);
  expect(await read(zipOf([{ name, content }]))).toEqual(summaryOf({ [name]: content }));
});

test('a zip of records that .NET has given a [Content_Types].xml is no office document', async () => {
  const files = [{ name: '[Content_Types].xml' }, { name: 'a.mrc', content: 'records' }];
  expect(await read(zipOf(files))).toMatchObject({ 'a.mrc': 'records' });
});

test('progress rises to the size of the delivery', async () => {
  const zip = zipOf(['a', 'b', 'c', 'd'].map((name) => ({ name, content: noise(400_000) })));
  const told: number[] = [];
  await read(zip, { onProgress: (bytes: number) => told.push(bytes) });
  expect(new Set(told).size).toBeGreaterThan(4);
  expect(told).toEqual(told.toSorted((a, b) => a - b));
  expect(told.at(-1)).toBe(zip.length);
});
