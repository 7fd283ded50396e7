import { collect } from '@accession/testing';
import { SaxesParser } from 'saxes';
import { expect, test } from 'vitest';
import { MARCXML_CLOSING, MARCXML_OPENING, readEntry, toMarcXml } from '../../src/index.ts';
import { book, bytes, candide, emma, faust, inPieces, OPTIONS, read, titles } from './samples.ts';

const SLIM = 'http://www.loc.gov/MARC21/slim';
const zola = book('1', 'Thérèse Raquin');
const element = toMarcXml(zola);
const prefixed = (xml) => xml.replace(/<(\/?)/g, '<$1m:');
const collection = (...elements) => MARCXML_OPENING + elements.join('') + MARCXML_CLOSING;
const declared = (encoding) => `<?xml version="1.0" encoding="${encoding}"?>${element}`;
const oai = (...records) =>
  `<OAI-PMH xmlns:m="${SLIM}"><ListRecords>${records.map((one) => `<record>${one}</record>`).join('')}</ListRecords></OAI-PMH>`;
const header = (status = '', id = 'oai:x:1') => `<header${status}><identifier>${id}</identifier></header>`;
const DELETED = ' status="deleted"';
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
  ['Can & dide', 'has a bare "&"'],
  ['Can&dide; &c.', 'has a bare "&"'],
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

test.each([1, 7, 1e6])('each record has the identifier of its OAI-PMH header, in pieces of %i', async (size) => {
  const about = '<about><identifier>oai:origin:9</identifier></about>';
  const input = oai(
    `${header(DELETED, 'oai:x:1')}<metadata>${element}</metadata>${' '.repeat(66_000)}`,
    header(DELETED, '\n oai:x:é&amp;2\n'),
    `${header('', '<![CDATA[oai:x:3]]>')}<metadata><collection>${element}${element}</collection></metadata>${about}`,
    `<metadata>${element}</metadata>`,
  );
  const parsed = await collect(readEntry(inPieces(input, size), OPTIONS));
  expect(parsed.map(({ kind, record, oaiId }) => [record?.leader[5] ?? kind, oaiId])).toEqual([
    ['d', 'oai:x:1'],
    ['deletion', 'oai:x:é&2'],
    ['n', 'oai:x:3'],
    ['n', 'oai:x:3'],
    ['n', undefined],
  ]);
});

test.each([
  oai(header(DELETED)),
  oai(`${header(DELETED)}<metadata/>`).replace('<List', '<request metadataPrefix="full"/><List'),
  `<OAI-PMH><ListIdentifiers>${header(DELETED)}</ListIdentifiers></OAI-PMH>`,
])('an answer with only a deleted header is a deletion (%#)', async (input) => {
  expect(await read(input)).toEqual([{ kind: 'deletion', oaiId: 'oai:x:1', place: { number: 1, line: 1 } }]);
});

test('a deleted header with no identifier is rejected', async () => {
  expect(await titles(oai(header(DELETED, '')))).toEqual(['rejected']);
});

test('an answer that there are no records is no fault, and any other error is named', async () => {
  const error = (code) => `<OAI-PMH><request metadataPrefix="marc21"/><error code="${code}">Sorry</error></OAI-PMH>`;
  expect(await read(error('noRecordsMatch'))).toEqual([{ kind: 'nothing' }]);
  expect(await read('<searchRetrieveResponse><numberOfRecords>0</numberOfRecords></searchRetrieveResponse>')).toEqual([
    { kind: 'nothing' },
  ]);
  const reason = expect.stringContaining('"badResumptionToken"');
  expect(await read(error('badResumptionToken'))).toMatchObject([{ kind: 'broken', reason }]);
  expect(await read(oai(`<metadata>${element}</metadata>`) + error('badResumptionToken'))).toMatchObject([
    { record: zola },
    { reason },
  ]);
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
  expect(await read(declared('Klingon'))).toMatchObject([
    { kind: 'broken', reason: expect.stringContaining('"klingon"') },
  ]);
});

test('no character that XML forbids is written', () => {
  expect(toMarcXml(book('1', 'a\x14b\uffff'))).toContain('>a\ufffdb\ufffd<');
});
