import { expect, test } from 'vitest';
import { meaningOf, profileFrom, readDeletions } from '../src/index.ts';

/** Each id, or "!" and the reason. The bytes come a few at a time. */
async function idsIn(content, list = {}, options = {}) {
  const bytes = Buffer.from(content);
  async function* pieces() {
    for (let at = 0; at < bytes.length; at += 3) yield bytes.subarray(at, at + 3);
  }
  const all = { name: 'deleted.csv', maxRecordBytes: 1 << 20, baseIri: 'file:///', contexts: {}, ...options };
  const found = [];
  for await (const parsed of readDeletions(pieces(), list, all))
    if (parsed.kind !== 'nothing') found.push(parsed.id ?? `!${parsed.reason}`);
  return found;
}

test.each([
  ['no header', '254026,a\n731545,b'],
  ['a byte order mark and CRLF', '\ufeffSys. No.,Title\r\n254026,a\r\n731545,\r\n'],
  ['the line ends of an old Mac', 'Nummer,Titel\r254026,a\r731545,b\r'],
  ['UTF-16 with tabs', Buffer.from('\ufeffid\ttitle\r\n254026\ta, b\r\n731545\tc, d\r\n', 'utf16le')],
  ['Windows-1252 in another column', Buffer.from('Numéro;Titre\n254026;été\n731545;a, b\n', 'latin1')],
  ['a semicolon in every title', '254026,Lights; buoys\n731545,Tides; a guide\n'],
  ['a sep= line', 'sep=|\nid|a,b\n254026|a,b\n731545|c,d\n'],
  ['quotes, and a line break in a cell', '"id","title"\n"254026","a,\n99"\n"731545","say ""b"""\n'],
  ['a quote that never closes', 'id,title\n254026,"a\n731545,"b"\n'],
  ['protected cells', 'id,title\n="000254026",a\n"=""731545""",b\n'],
  ['a title and blank rows', 'Deleted in March 2026,\n,\nid,title\n\n254026,a\n,\n731545,b\n,\n'],
  ['a header that comes again', 'id,title\n254026,a\nid,title\n731545,b\n'],
  ['the header 001', '001,245\n254026,a\n731545,b\n'],
  ['decimals', '254026.0,a\n7.31545E+05,b\n'],
  ['thousands', 'id;title\n254.026;a\n"731,545";b\n'],
  ['one column', 'System Number\n 254026 \n\n731545\n'],
])('a list with %s', async (_, content) => {
  expect(await idsIn(content, { column: '1', pad: 9 })).toEqual(['000254026', '000731545']);
});

test.each([
  [['001', '002']],
  [['rec-1', 'rec-2']],
  [['anchem', 'astro']],
  [['000254026', '000731545']],
  [['n  79021164', 'n2001012345']],
  [['(OCoLC) 12', '(OCoLC)13']],
  [['https://example.org/id/a', 'https://example.org/id/b']],
  [['10.1002/1', '10.1002/(SICI)1;2-X', '10.1002/3']],
])('the first id of %j is not taken for a header', async (ids) => {
  expect(await idsIn(ids.join('\n'))).toEqual(ids);
});

test('a column is found by its header, letter case aside', async () => {
  expect(await idsIn('Title,OCLC No.\na,15\n', { column: 'oclc no' })).toEqual(['15']);
});

test.each([
  ['lost digits', 'isbn\n9.78E+12\n', {}, /shortened a number to 9.78E\+12/],
  ['lost digits with a decimal comma', '9,78E+12\n', { column: '1' }, /shortened a number to 9,78E\+12/],
  ['a comma that may be a delimiter', 'id\n254,026\n', { column: '1', pad: 9 }, /one value or several cells/],
  ['a comma in a title before the id', 'title,id\nReport, 1999,11\n', { column: 'id' }, /3 cells under 2 headers/],
  ['no id', 'id,title\n,Tides\n', { column: '1' }, /has no id/],
  ['several columns and none named', '1,2\n3,4\n', {}, /several columns/],
  ['another header', 'a,b\n1,2\n', { column: 'id' }, /no column headed "id".*"a,b"/],
  ['too few columns', 'a,b\n1,2\n', { column: '3' }, /no column 3/],
  ['an id in another encoding', Buffer.from('é1\n', 'latin1'), {}, /--encoding/],
  ['a web page in its place', '<html><body>Not found</body></html>', {}, /web page/],
])('a list with %s is not guessed at', async (_, content, list, reason) => {
  expect(await idsIn(content, list)).toEqual([expect.stringMatching(reason)]);
});

test('a list is read in the encoding that is named', async () => {
  expect(await idsIn(Buffer.from([0xc6, 0x31]), {}, { encoding: 'windows-1251' })).toEqual(['Ж1']);
});

const FILES = `files:
  - { name: "*.zip" }
  - { name: "keep_del.mrc" }
  - { name: "*_DEL.???", deletes: true }
  - { name: "gone/*", deletes: true }
  - { name: "new (1).mrc" }
  - { name: "*", ignore: true }`;

test.each([
  [['a_del.mrc'], 'deletes'],
  [['a_del.mrc.gz'], 'deletes'],
  [['keep_del.mrc'], 'usual'],
  [['a.zip'], 'usual'],
  [['a.zip', 'march/A_del.MRC'], 'deletes'],
  [['a.zip', 'march\\gone\\a.mrc'], 'deletes'],
  [['a.zip', 'b_del.tar', 'a.mrc'], 'deletes'],
  [['a.zip', 'new (1).mrc'], 'usual'],
  [['a.zip', 'a_del.x/y'], 'ignore'],
  [['a-0123abcd-rejects.zip', 'rejects.mrc'], 'usual'],
  [['a-0123abcd-rejects.zip', 'rejects-to-delete.mrc'], 'deletes'],
])('%j means: %s', async (names, expected) => {
  const { deletes, ignore } = meaningOf((await profileFrom({ name: 'a.yaml', text: FILES })).files, names);
  expect(deletes ? 'deletes' : ignore ? 'ignore' : 'usual').toBe(expected);
});

test.each([
  ['deletes: true, ignore: true', /line 2: "ignore" is wrong/],
  ['deletes: { colum: 1 }', /line 2: .*column/],
  ['deletes: { column: 0 }', /line 2: .*from 1/],
  ['deletes: { kind: books }', /line 2: .*authority/],
  ['deletes: { pad: x }', /line 2: .*whole number/],
])('a profile with %s is refused', async (keys, message) => {
  await expect(profileFrom({ name: 'a.yaml', text: `files:\n  - { name: a, ${keys} }` })).rejects.toThrow(message);
});
