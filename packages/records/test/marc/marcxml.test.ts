import { SaxesParser } from 'saxes';
import { expect, test } from 'vitest';
import { MARCXML_CLOSING, MARCXML_OPENING, toMarcXml } from '../../src/index.ts';
import { book, bytes, candide, emma, faust, read, titles } from './samples.ts';

const SLIM = 'http://www.loc.gov/MARC21/slim';
const zola = book('1', 'Thérèse Raquin');
const element = toMarcXml(zola);
const prefixed = (xml) => xml.replace(/<(\/?)/g, '<$1m:');
const collection = (...elements) => MARCXML_OPENING + elements.join('') + MARCXML_CLOSING;
const declared = (encoding) => `<?xml version="1.0" encoding="${encoding}"?>${element}`;
const oai = (...records) =>
  `<OAI-PMH xmlns:m="${SLIM}"><ListRecords>${records.map((one) => `<record>${one}</record>`).join('')}</ListRecords></OAI-PMH>`;
const header = (status = '') => `<header${status}><identifier>oai:example.org:1</identifier></header>`;
const sru = (data) =>
  `<z:searchRetrieveResponse xmlns:z="http://www.loc.gov/zing/srw/"><z:records><z:record><z:recordData>${data}</z:recordData></z:record></z:records></z:searchRetrieveResponse>`;

test.each([
  ['a default namespace', collection(element)],
  ['a prefix', `<m:collection xmlns:m="${SLIM}">${prefixed(element)}</m:collection>`],
  ['no namespace', `<records>${element}</records>`],
  ['no collection', element],
  ['MarcXchange', element.replace('<record', '<record xmlns="info:lc/xmlns/marcxchange-v2" format="MARC21"')],
  ['OAI-PMH', oai(`${header()}<metadata>${prefixed(element)}</metadata>`)],
  ['SRU', sru(element)],
  ['SRU, as a string', sru(element.replaceAll('<', '&lt;').replaceAll('>', '&gt;'))],
  ['SRU, as CDATA', sru(`<![CDATA[<?xml version="1.0"?>${element}]]>`)],
  ['a record in a comment', collection(`<!-- ${toMarcXml(emma)} -->`, element)],
  ['CDATA and references', element.replace('Thérèse', '<![CDATA[Th]]>&#233;r&#xE8;se<!-- </record> -->')],
  ['a leader on a line of its own', element.replace(zola.leader, `\n  ${zola.leader}\n`)],
  ['a byte order mark', `\ufeff${element}`],
  ['UTF-16', Buffer.from(`\ufeff${declared('UTF-16')}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(declared('UTF-16'), 'utf16le').swap16()],
  ['Latin-1', bytes(declared('ISO-8859-1'))],
])('MARCXML with %s gives the same record', async (_name, input) => {
  expect(await read(input)).toMatchObject([{ record: zola, notes: [] }]);
});

test('Windows-1252 has its own quotation marks', async () => {
  expect(await titles(bytes(declared('windows-1252').replace('Thérèse', '\x93\x80\x94')))).toEqual(['“€” Raquin']);
});

test.each([
  ['Can\x1fdide', 'line 14: disallowed character'],
  ['Can&#20;dide', 'line 14: malformed character entity'],
  ['Can&nbsp;dide', 'line 14: undefined entity'],
  ['Can & dide', 'not well-formed'],
  ['Can<i>dide', '<subfield> holds <i> in line 14'],
  ['Candide</datafield>', 'line 14'],
  ['Can<!--dide', 'not well-formed'],
  ['Can<![CDATA[dide', 'not well-formed'],
  ['Can\xe9dide', 'not valid UTF-8'],
])('%j costs one record of three', async (title, reason) => {
  const last = toMarcXml(faust).replace('Faust', '<!-- --><![CDATA[Faust]]>');
  const parsed = await read(bytes(collection(toMarcXml(emma), toMarcXml(candide).replace('Candide', title), last)));
  expect(parsed).toMatchObject([
    { record: emma },
    { reason: expect.stringContaining(reason), place: { number: 2, line: 10 } },
    { record: faust },
  ]);
});

test('a file that is cut off says so, within a record or between two', async () => {
  const whole = collection(toMarcXml(emma), toMarcXml(candide));
  const reasonAt = async (text) => (await read(whole.slice(0, whole.lastIndexOf(text)))).map(({ reason }) => reason);
  expect(await reasonAt('Candide')).toEqual([undefined, 'the file ends in the middle of this record']);
  expect(await reasonAt('<record>')).toEqual([undefined, expect.stringContaining('ends before </collection>')]);
});

test('a record element with nothing of MARC in it is rejected, not passed over', async () => {
  expect(await titles(collection('<record/>', '<record><lead', toMarcXml(emma)))).toEqual([
    'rejected',
    'rejected',
    'Emma',
  ]);
  const dublinCore = `${header()}<metadata><dc><title>Faust</title></dc></metadata>`;
  expect(await titles(oai(dublinCore, `<metadata>${toMarcXml(emma)}</metadata>`))).toEqual(['rejected', 'Emma']);
});

test('a deleted OAI-PMH header deletes the record that comes with it, and is rejected if none does', async () => {
  const [deleted, metadata] = [header(' status="deleted"'), `<metadata>${element}</metadata>`];
  const parsed = await read(oai(deleted + metadata, deleted, header() + metadata));
  expect(parsed.map(({ record, reason }) => record?.leader[5] ?? reason)).toEqual([
    'd',
    expect.stringContaining('does not give its 001'),
    'n',
  ]);
  expect(await titles(oai(deleted))).toEqual(['rejected']);
});

test('a rejected record takes along the namespace that its envelope declared', async () => {
  const [{ original }] = await read(oai(`<metadata>${prefixed(element).replace('"245"', '"24"')}</metadata>`));
  const parser = new SaxesParser({ xmlns: true });
  const namespaces = new Set();
  parser.on('opentag', ({ uri }) => namespaces.add(uri));
  parser.write(original.bytes.toString()).close();
  expect([...namespaces]).toEqual([SLIM]);
});

test('an encoding that is not known is named', async () => {
  expect(await read(declared('MARC-8'))).toMatchObject([
    { kind: 'broken', reason: expect.stringContaining('"marc-8"') },
  ]);
});

test('no character that XML forbids is written', () => {
  expect(toMarcXml(book('1', 'a\x14b\uffff'))).toContain('>a\ufffdb\ufffd<');
});
