import { collect } from '@accession/testing';
import { expect, test } from 'vitest';
import { readEntry } from '../src/index.ts';
import { FORMATS } from './marc/formats.ts';
import { bytes, emma, OPTIONS, read, titles } from './marc/samples.ts';

test.each([
  ['nothing', ''],
  ['a number', '123'],
  ['a PDF', bytes('%PDF-1.4\n%\xe2\xe3\xcf\xd3\n1 0 obj\n<< /Type /Catalog >>\nendobj\n0000000015 00000 n \n')],
  ['AppleDouble', bytes('\0\x05\x16\x07\0\x02\0\0Mac OS X        \0\x02')],
  [
    'a manual that quotes a record',
    `# Our records\n\nThey look like this:\n\n\`\`\`\n${FORMATS.MARCXML.write([emma])}\`\`\`\n`,
  ],
  ['CSV', 'id,leader,title\n1,00000nam a2200000 i 4500,Emma\n'],
  ['other XML', '<?xml version="1.0"?><teams><record><leader>Ada</leader></record></teams>'],
  ['a stylesheet', '<xsl:stylesheet xmlns:xsl="urn:x"><record><datafield tag="245"/></record></xsl:stylesheet>'],
  ['an empty collection', FORMATS.MARCXML.write([])],
  ['other JSON', '{"leader": "Ada", "fields": ["logic"]}'],
])('an entry that holds %s yields nothing', async (_name, input) => {
  expect(await read(input)).toEqual([]);
});

test.each(Object.entries(FORMATS))(
  '%s that is cut off in its first record is not ignored',
  async (_name, { write }) => {
    const whole = write([emma]);
    expect(await titles(whole.subarray(0, whole.indexOf('22000') + 8))).toEqual(['rejected']);
  },
);

test.each(Object.entries(FORMATS))('a fault of the source of %s passes through', async (_name, { write }) => {
  const fault = new Error('the archive is damaged');
  async function* source() {
    yield write(Array(1200).fill(emma));
    throw fault;
  }
  await expect(collect(readEntry(source(), OPTIONS))).rejects.toBe(fault);
});

test('the source is let go of when an entry is ignored', async () => {
  let isClosed = false;
  async function* source() {
    try {
      for (;;) yield Buffer.alloc(10_000);
    } finally {
      isClosed = true;
    }
  }
  expect(await collect(readEntry(source(), OPTIONS))).toEqual([]);
  expect(isClosed).toBe(true);
});
