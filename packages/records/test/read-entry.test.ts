import { collect } from '@accession/testing';
import { expect, test } from 'vitest';
import { readEntry } from '../src/index.ts';
import { FORMATS } from './marc/formats.ts';
import { book, bytes, emma, field, OPTIONS, rawIso, read, titleIn, titles } from './marc/samples.ts';

const HTML = '<!DOCTYPE html>\n<html><body>Not found</body></html>';

test.each([
  ['invoice', bytes('%PDF-1.4\n%\xe2\xe3\xcf\xd3\n1 0 obj\n<< /Type /Catalog >>\nendobj\n0000000015 00000 n \n')],
  ['cover', bytes('\x89PNG\r\n\x1a\n\0\0\0\rIHDR')],
  ['photo', bytes('\xff\xd8\xff\xe0\0\x10JFIF\0')],
  ['._books.mrc', bytes('\0\x05\x16\x07\0\x02\0\0Mac OS X        \0\x02')],
  ['manual.md', `# Our records\n\nThey look like this:\n\n\`\`\`\n${FORMATS.MARCXML.write([emma])}\`\`\`\n`],
  ['help', HTML],
  ['Letter.docx', 'PK\x03\x04'],
  ['march/README', 'These are the records for March.'],
  ['00_read_me.txt', 'These are the records for March.'],
  ['LICENSE.txt', 'Free to use.'],
  ['books.mrc.md5', 'd41d8cd98f00b204e9800998ecf8427e'],
  ['manifest.txt', 'd41d8cd98f00b204e9800998ecf8427e  books.mrc\n'],
  ['books.mrc.asc', '-----BEGIN PGP SIGNATURE-----\n'],
  [
    'to-html.xml',
    '<!-- x --><xsl:stylesheet xmlns:xsl="urn:x"><record><datafield tag="245"/></record></xsl:stylesheet>',
  ],
  ['slim.xsd', '<?xml version="1.0"?><xs:schema xmlns:xs="urn:x"/>'],
  ['context.json', '{"@context": {"title": "https://example.org/title"}}'],
  ['query.txt', 'PREFIX ex: <urn:>\nSELECT * { ?s ?p ?o }'],
  ['.DS_Store', '\0\0\0\x01Bud1'],
  ['Thumbs.db', bytes('\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1')],
  ['march/.gitkeep', ''],
])('%s clearly holds no records, and yields nothing', async (name, input) => {
  expect(await read(input, { name })).toEqual([]);
});

test.each([
  ['deletes.txt', 'ocm001\r\nocm002\r\n', 'a list of ids'],
  ['deletes.csv', '\ufeffSystem number\n1001\n1002\n', 'a list of ids'],
  ['one', '123', 'a list of ids'],
  ['readme-first.csv', 'id,leader,title\n1,00000nam a2200000 i 4500,Emma\n', 'a table'],
  ['license-titles.txt', 'id\ttitle\n1\tEmma\n', 'a table'],
  ['page.xml', '<OAI-PMH><record><metadata><oai_marc status="n"/></metadata></record></OAI-PMH>', 'oai_marc'],
  ['teams.xml', '<?xml version="1.0"?><teams><record><leader>Ada</leader></record></teams>', 'it is XML'],
  ['books.xml', FORMATS.MARCXML.write([]), 'no records in it'],
  ['books.json', '{"leader": "Ada", "fields": ["logic"]}', 'it is JSON'],
  ['books.json', '[{"leader": "00000nam a2200000 i 4500", "245": "Emma"}]', 'it is JSON'],
  ['deletes.xlsx', 'PK\x03\x04', 'a spreadsheet'],
  ['deletes.xls', bytes('\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1'), 'a spreadsheet'],
  ['notices.mrc', '', 'it is empty'],
  ['books.mrc', Buffer.alloc(500), 'it is empty'],
  ['books.mrc', HTML, 'a web page'],
  ['books.mrc', bytes('\x8f\x02\xe1\x07'), 'damaged'],
  ['books.mrc', '00714cam', 'ends before its first record'],
  ['notes.txt', 'Withdrawn: Emma and Candide.', 'in no format that is read'],
])('%s may hold records, and is unread (%#)', async (name, input, reason) => {
  expect(await read(input, { name })).toEqual([{ kind: 'unread', reason: expect.stringContaining(reason) }]);
});

test.each(Object.entries(FORMATS))(
  '%s that is cut off anywhere in its first record is not ignored',
  async (_name, { write }) => {
    const whole = write([emma]);
    for (let length = 1; length <= whole.indexOf('22000') + 8; length += 1) {
      const cut = whole.subarray(0, length);
      expect((await titles(cut)).join(), cut.toString()).toMatch(/^(rejected|broken|unread)$/);
    }
  },
);

test.each(['<?xml version="1.0"?>\n<OAI-PMH><responseDate>2026', '<rdf:RD', '@pref', '<https://example.o', '{"@cont'])(
  'an entry that ends after %j is not ignored',
  async (cut) => {
    expect(await read(cut)).toEqual([
      { kind: 'unread', reason: expect.stringContaining('ends before its first record') },
    ]);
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

test('the source is let go of when an entry is not read', async () => {
  let isClosed = false;
  async function* source() {
    try {
      for (;;) yield Buffer.alloc(10_000);
    } finally {
      isClosed = true;
    }
  }
  expect(await collect(readEntry(source(), OPTIONS))).toMatchObject([{ kind: 'unread' }]);
  expect(isClosed).toBe(true);
});
