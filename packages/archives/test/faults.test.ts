import { gzipSync } from 'node:zlib';
import { collect, hasTool } from '@accession/testing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { BadDelivery } from '../src/index.ts';
import { entriesIn, noise, packed, prose, read, summaryOf } from './deliveries.ts';
import { zipOf } from './zip-writer.ts';

const hasTools = ['zip', '7z', 'bsdtar', 'xz', 'zstd', 'bzip2'].every(hasTool);

async function refusal(delivery: Buffer, options = {}) {
  const error = await read(delivery, options).catch((error) => error);
  expect(error).toBeInstanceOf(BadDelivery);
  return error.message;
}

function flipped(bytes: Buffer, position: number) {
  const copy = Buffer.from(bytes);
  copy[position] ^= 0x10;
  return copy;
}

describe('a damaged zip', () => {
  const zip = zipOf([
    { name: 'a.xml', content: 'first' },
    { name: 'b.xml', content: 'second' },
  ]);
  const damaged = flipped(zip, zip.indexOf('second'));

  test('one flipped byte fails the delivery and names the entry', async () => {
    expect(await refusal(damaged)).toBe('delivery › b.xml: it is damaged: its checksum does not match');
  });

  test('it fails though the entry is not read', async () => {
    await expect(collect(entriesIn(damaged))).rejects.toThrow('b.xml');
  });

  test("it fails though the entry's reader swallows the error", async () => {
    const swallow = async () => {
      for await (const entry of entriesIn(damaged, { openNested: false })) await collect(entry.content).catch(() => {});
    };
    await expect(swallow()).rejects.toThrow('b.xml');
  });

  test('inside another, the whole path is named', async () => {
    expect(await refusal(zipOf([{ name: 'in.zip', content: damaged }]))).toMatch(/^delivery › in.zip › b.xml: /);
  });

  test.each([zip, zipOf([])])(
    'one that is cut after a zip inside it is not taken for that zip, case %#',
    async (inner) => {
      const outer = zipOf([{ name: 'in.zip', content: inner }]);
      expect(await refusal(outer.subarray(0, outer.indexOf(inner) + inner.length))).toMatch(/damaged|cut short/);
    },
  );

  test('a directory that has lost a record is refused', async () => {
    expect(await refusal(flipped(zip, zip.lastIndexOf('PK\x01\x02')))).toContain('lists 1 entries, and should list 2');
  });

  test.each([10, 300_000])('an entry stops when it passes its stated size of %i', async (statedSize) => {
    const lying = zipOf([{ name: 'a', content: Buffer.alloc(5_000_000), method: 'deflate', statedSize }]);
    expect(await refusal(lying)).toContain(`more than the stated ${statedSize} bytes`);
  });
});

test('a gzip with zeros between its members is refused, not read in part', async () => {
  expect(await refusal(Buffer.concat([gzipSync('a'), Buffer.alloc(512), gzipSync('b')]))).toContain('gap');
});

test.each([
  ['lzop', '\x89LZO\0'],
  ['Snappy', '\xff\x06\0\0sNaPpY'],
  ['over 256 MiB', `\x5d\0\0\0\x40${'\xff'.repeat(8)}\0`],
  ['encrypted', '-----BEGIN PGP MESSAGE-----'],
])('a file that is %s is refused as such, also inside a delivery', async (kind, start) => {
  const content = Buffer.from(`${start}……`, 'latin1');
  expect(await refusal(content)).toContain(kind);
  expect(await refusal(zipOf([{ name: 'x', content }]))).toMatch(new RegExp(`^delivery › x: .*${kind}`));
});

describe.skipIf(!hasTools)('archives from the packing tools', () => {
  const files = { 'a.xml': prose(30), 'b.xml': prose(3000) };
  const tar = () => packed(files, 'bsdtar --format ustar -cf $OUT *');

  test('a tar that is cut inside an entry names it', async () => {
    expect(await refusal(tar().subarray(0, 9000))).toMatch(/^delivery › b.xml: the tar is cut short/);
  });

  test('a tar that is cut between two entries names the last whole one', async () => {
    const whole = tar();
    expect(await refusal(whole.subarray(0, whole.indexOf('b.xml')))).toMatch(/^delivery, after a.xml: the tar is cut/);
  });

  test.each([0, 1])('a tar with a flipped byte in header %i is refused', async (index) => {
    const whole = tar();
    expect(await refusal(flipped(whole, whole.indexOf(Object.keys(files)[index])))).toContain('damaged header');
  });

  test('a cut tar.gz names the entry', async () => {
    expect(await refusal(gzipSync(tar()).subarray(0, -5000))).toMatch(/^delivery › b.xml: the gzip data is cut short/);
  });

  test.each([
    ['zip -q -P secret $OUT *', 'encrypted'],
    ['7z a -tzip -mem=AES256 -psecret $OUT *', 'encrypted'],
    ['7z a -t7z -psecret $OUT *', 'encrypted'],
    ['7z a -t7z -psecret -mhe=on $OUT *', 'encrypted'],
    ['7z a -t7z -m0=PPMd $OUT *', 'PPMd'],
    ['7z a -t7z -mf=BCJ2 $OUT *', 'BCJ2'],
    ['bsdtar --format xar -cf $OUT *', 'xar'],
    ['zstd --long=30 < a.xml > $OUT', '--long'],
  ])('%s is refused with the reason', async (command, reason) => {
    expect(await refusal(packed(files, command))).toContain(reason);
  });

  test.each([
    'zip -q $OUT *',
    '7z a -tzip -mm=Deflate64 $OUT *',
    '7z a -t7z $OUT *',
    '7z a -t7z -m0=LZMA $OUT *',
    'bsdtar -cf - * | gzip > $OUT',
    'bsdtar -cf - * | bzip2 > $OUT',
    'bsdtar -cf - * | xz > $OUT',
    'bsdtar -cf - * | zstd > $OUT',
  ])('no cut and no flipped bit gives other content: %s', async (command) => {
    const small = { 'a.xml': prose(30), 'b.xml': prose(60) };
    const whole = packed(small, command);
    // Without its first bytes a file is no archive, but a bare file that holds no records.
    const positions = fc.integer({ min: 10, max: whole.length - 1 });
    const property = fc.asyncProperty(positions, async (position) => {
      await refusal(whole.subarray(0, position));
      const found = await read(flipped(whole, position)).catch((error) => error);
      if (found instanceof Error) expect(found).toBeInstanceOf(BadDelivery);
      else expect(Object.values(found)).toEqual(Object.values(summaryOf(small)));
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

describe('limits', () => {
  const nested = (depth: number): Buffer => zipOf([{ name: 'in', content: depth > 1 ? nested(depth - 1) : 'text' }]);

  test('archives may lie three deep, and no deeper', async () => {
    expect(await read(nested(3))).toEqual({ 'in › in › in': 'text' });
    expect(await refusal(nested(4))).toContain('MAX_ARCHIVE_DEPTH');
  });

  test('compression upon compression counts as depth', async () => {
    const layers = Array.from({ length: 5 }).reduce((bytes: Buffer) => gzipSync(bytes), Buffer.from('text'));
    expect(await refusal(layers)).toContain('MAX_ARCHIVE_DEPTH');
  });

  test('entries are counted across the archives of a delivery', async () => {
    const content = zipOf([{ name: 'a' }, { name: 'b' }]);
    const zip = zipOf(['x', 'y'].map((name) => ({ name, content })));
    expect(Object.keys(await read(zip, { settings: { MAX_ENTRIES: '6' } }))).toHaveLength(4);
    expect(await refusal(zip, { settings: { MAX_ENTRIES: '5' } })).toContain('more than 5 entries (MAX_ENTRIES)');
  });

  test('the unpacked size is the sum of the entries, each counted once', async () => {
    const content = gzipSync(Buffer.alloc(5000, 'x'));
    const zip = zipOf([
      { name: 'a.gz', content },
      { name: 'b', content: noise(5000) },
    ]);
    expect(Object.keys(await read(zip, { settings: { MAX_UNPACKED_SIZE: '10000' } }))).toHaveLength(2);
    expect(await refusal(zip, { settings: { MAX_UNPACKED_SIZE: '9999' } })).toContain('MAX_UNPACKED_SIZE');
  });

  test('a few kilobytes that unpack to 16 GiB are refused just past the first', async () => {
    const bomb = gzipSync(Buffer.concat(Array(1024).fill(gzipSync(Buffer.alloc(16 * 1024 ** 2, 'x')))));
    let size = 0;
    const readAll = async () => {
      for await (const entry of entriesIn(bomb)) for await (const piece of entry.content) size += piece.length;
    };
    await expect(readAll()).rejects.toThrow('MAX_UNPACK_RATIO');
    expect(size).toBeLessThanOrEqual(1024 ** 3);
  });
});

test('a signal ends the reading with its own reason, which is no fault of the delivery', async () => {
  const stop = new AbortController();
  const reason = new Error('stopped');
  const readAll = async () => {
    for await (const _ of entriesIn(gzipSync(noise(1_000_000)), { signal: stop.signal })) stop.abort(reason);
  };
  await expect(readAll()).rejects.toBe(reason);
});
