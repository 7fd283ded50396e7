import { collect } from '@accession/testing';
import { expect, test } from 'vitest';
import { readEntry } from '../src/index.ts';
import { FORMATS } from './marc/formats.ts';
import { book, bytes, emma, field, OPTIONS, rawIso, read, titleIn, titles } from './marc/samples.ts';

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
  '%s that is cut off anywhere in its first record is not ignored',
  async (_name, { write }) => {
    const whole = write([emma]);
    // Fewer digits than an Aleph system number has could be any number.
    for (let length = /^\d{9} /.test(whole) ? 9 : 2; length <= whole.indexOf('22000') + 8; length += 1) {
      const cut = whole.subarray(0, length);
      expect((await titles(cut)).join(), cut.toString()).toMatch(/^(rejected|broken)$/);
    }
  },
);

test.each(['<?xml version="1.0"?>\n<OAI-PMH><responseDate>2026', '<rdf:RD', '@pref', '<https://example.o', '{"@cont'])(
  'an entry that ends after %j is not ignored',
  async (cut) => {
    expect(await titles(cut)).toEqual(['broken']);
  },
);

test.each(Object.entries(FORMATS))(
  '%s with too many subfields to hold in memory costs one record',
  async (name, { write }) => {
    const crowded = book('2', 'Crowded', ...Array(101).fill(field('500', '  ', ...Array(1000).fill('ax'))));
    const input = name.includes('2709')
      ? bytes([emma, crowded, emma].map((one) => rawIso(one)).join(''))
      : write([emma, crowded, emma]);
    const parsed = await read(input, { maxRecordBytes: 12 << 20 });
    expect(parsed.map(titleIn)).toEqual(['Emma', 'rejected', 'Emma']);
    expect(parsed[1].reason).toContain('more than 100,000 fields and subfields, the most that MAX_RECORD_BYTES');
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
