import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { collect, hasTool, temporaryFolder } from '@accession/testing';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { BadDelivery } from '../src/index.ts';
import { outputOf } from '../src/libarchive/program.ts';
import { entriesIn, MODIFIED, packed, prose, read, summaryOf } from './deliveries.ts';
import { cabOf, lhaOf, rarOf } from './stored-writers.ts';
import { zipOf } from './zip-writer.ts';

const FILES = { 'a.xml': prose(31), 'an empty file with a long name': '', 'é b.xml': prose(9000) };
const CPIO = 'bsdtar --format newc -cf $OUT *';
const AR = 'ar rcU $OUT *';
const KINDS = [
  CPIO,
  AR,
  'bsdtar --format odc -cf $OUT *',
  'bsdtar --format bin -cf $OUT *',
  'bsdtar --format arbsd -cf $OUT *',
  'bsdtar --format iso9660 --options "!pad" -cf $OUT *',
  'bsdtar -Zcf $OUT *',
  'bsdtar -cf - * | xz --format=lzma -8 > $OUT',
  'bsdtar --lzip -cf $OUT *',
  'bsdtar --lz4 -cf $OUT *',
  'bsdtar --format newc -czf $OUT *',
];

async function refusal(delivery: Buffer, options = {}) {
  const error = await read(delivery, options).catch((error) => error);
  expect(error).toBeInstanceOf(BadDelivery);
  return error.message;
}

describe.skipIf(!['bsdtar', 'ar', 'xz'].every(hasTool))('the kinds that libarchive reads for us', () => {
  test.each(KINDS)('%s gives its entries with their times, and is refused when cut', async (command) => {
    const whole = packed(FILES, command);
    expect(await read(whole)).toEqual(summaryOf(FILES));
    expect((await collect(entriesIn(whole))).map(({ modifiedAt }) => modifiedAt)).toEqual(Array(3).fill(MODIFIED));
    expect(await refusal(whole.subarray(0, Math.floor(whole.length * 0.6)))).toContain('cut short');
  });

  test.each([rarOf, cabOf, lhaOf])('%o gives its entries, and is refused when cut', async (write) => {
    const files = { 'a.xml': prose(3), 'b.xml': prose(20) };
    const whole = write(files);
    expect(await read(whole)).toEqual(summaryOf(files));
    for (const end of [whole.indexOf('b.xml') - 2, whole.length - 100]) {
      expect(await refusal(whole.subarray(0, end))).toContain('cut short');
    }
  });

  test('they are opened inside other archives, and those inside them', async () => {
    const cpio = packed({ 'in.zip': zipOf([{ name: 'a.xml', content: 'text' }]) }, CPIO);
    expect(await read(zipOf([{ name: 'in.cpio', content: cpio }]))).toEqual({ 'in.cpio › in.zip › a.xml': 'text' });
  });

  test('a single packed file is one entry, named as the delivery less its ending', async () => {
    const lzma = packed({ a: 'text' }, 'xz --format=lzma < a > $OUT');
    expect(await read(lzma, { name: 'a.xml.lzma' })).toEqual({ 'a.xml': 'text' });
  });

  test('an ar that is cut inside a header is refused', async () => {
    const whole = packed({ a: 'first\n', b: 'second' }, AR);
    expect(await refusal(whole.subarray(0, whole.indexOf('b/') + 30))).toContain('cut short');
  });

  test('the content of a file with two names is kept, and links count as links', async () => {
    const cpio = packed({ a: 'text', 'x link to y': 'more' }, `ln a b; ln -s a c; ${CPIO}`);
    expect(await read(cpio)).toEqual({ a: 'other', b: 'text', c: 'other', 'x link to y': 'more' });
  });

  test('a name stays text, whatever it would mean as a path or an option', async () => {
    const outside = join(temporaryFolder(), 'outside');
    const odd = { '--help': '1', ' two\nlines\\n': '2', '@a': '3', '*': '4' };
    const rename = `-s ',^./up$,../up,' -s ',^./abs$,${outside},' -s ',^./,,'`;
    const cpio = packed({ ...odd, up: '5', abs: '6' }, `bsdtar --format newc -P ${rename} -cf $OUT ./*`);
    expect(await read(cpio)).toEqual({ ...odd, '../up': '5', [outside]: '6' });
    expect(existsSync(outside)).toBe(false);
  });

  test('a list of files that bsdtar could follow is no way to a file of this machine', async () => {
    const own = join(temporaryFolder(), 'own');
    writeFileSync(own, 'private');
    const list = `#mtree\n./a type=file contents=${own}\n`;
    const lzma = packed({ list }, 'xz --format=lzma < list > $OUT');
    expect(await read(lzma)).toEqual(summaryOf({ delivery: list }));
    const encoded = `!<arch>\nbegin-base64 644 a\n${btoa(list).replace(/.{60}/g, '$&\n')}\n====\n`;
    expect(await refusal(Buffer.from(encoded))).toContain('another format');
  });

  test.each([CPIO, AR, 'bsdtar -Zcf $OUT *'])('the limits apply to %s', async (command) => {
    const whole = packed(FILES, command);
    expect(await read(whole, { settings: { MAX_ENTRIES: '3' } })).toEqual(summaryOf(FILES));
    expect(await refusal(whole, { settings: { MAX_ENTRIES: '2' } })).toContain('MAX_ENTRIES');
    expect(await refusal(whole, { settings: { MAX_UNPACKED_SIZE: '100 KiB' } })).toContain('MAX_UNPACKED_SIZE');
    const nested = zipOf([{ name: 'in', content: whole }]);
    expect(await refusal(nested, { settings: { MAX_ARCHIVE_DEPTH: '1' } })).toContain('MAX_ARCHIVE_DEPTH');
  });

  test('a signal ends the reading with its own reason', async () => {
    const [stop, reason] = [new AbortController(), new Error('stopped')];
    const readAll = async () => {
      for await (const _ of entriesIn(packed(FILES, CPIO), { signal: stop.signal })) stop.abort(reason);
    };
    await expect(readAll()).rejects.toBe(reason);
  });

  test.each([
    [CPIO, 'a cpio archive, which Accession opens with bsdtar'],
    ['bsdtar -Zcf $OUT *', 'packed with compress (.Z), which Accession opens with bsdcat'],
  ])('without the program, %s is refused with what to install', async (command, reason) => {
    const whole = packed(FILES, command);
    vi.stubEnv('PATH', temporaryFolder());
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(await refusal(whole)).toContain(`${reason}; install that (Debian's package is libarchive-tools)`);
  });
});

test('a program that gives nothing for two minutes is stopped', async () => {
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'bsdcat'), '#!/bin/sh\nexec /bin/sleep 600\n', { mode: 0o755 });
  vi.stubEnv('PATH', folder);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers().unstubAllEnvs());
  const input = (async function* () {
    yield Buffer.from('a');
  })();
  const first = outputOf({ program: 'bsdcat', args: [], kind: 'packed', signal: undefined }, input).next();
  vi.advanceTimersByTime(120_000);
  await expect(first).rejects.toThrow('bsdcat has unpacked nothing of it in 120 s');
});
