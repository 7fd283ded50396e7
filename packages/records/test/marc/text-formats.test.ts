import { describe, expect, test } from 'vitest';
import { checkMarc } from '../../src/index.ts';
import { FORMATS } from './formats.ts';
import { book, candide, emma, field, LEADER, read, titles } from './samples.ts';

describe('Aleph Sequential', () => {
  const lines = (...contents) =>
    ['FMT   L BK', 'LDR   L 00000nam^a2200000^i^4500', ...contents].map((line) => `000000001 ${line}\n`).join('');
  const fieldsOf = async (...contents) => (await read(lines(...contents)))[0].record.fields;

  test('a dollar sign before a delimiter or a digit is text', async () => {
    expect(await fieldsOf('020   L $$dAB$$$dXY$$cUS$5')).toEqual([field('020', '  ', 'dAB$', 'dXY', 'cUS$5')]);
  });

  test('a system number may be longer than nine digits', async () => {
    const numbered = (number, title) => lines(`24510 L $$a${title}`).replaceAll('000000001', number);
    const text = numbered('2001417245', 'Emma') + numbered('990001412590206441', 'Candide') + lines('24510 L $$aFaust');
    expect(await titles(text)).toEqual(['Emma', 'Candide', 'Faust']);
  });

  test('a caret is a blank only in fixed fields, and local tags are kept', async () => {
    expect(await fieldsOf('008   L a^^b', 'CAT   L $$ax^2')).toEqual([
      { tag: '008', value: 'a  b' },
      field('CAT', '  ', 'ax^2'),
    ]);
  });

  test('continuation lines are joined', async () => {
    expect(await fieldsOf('5050  L $$aOne --^', '5050  L $$9^^$$aTwo', '5050  L $$9^$$tThree')).toEqual([
      field('505', '0 ', 'aOne -- Two', 'tThree'),
    ]);
  });

  test('records that share a system number, or have a separating line, are told apart', async () => {
    const [first, second] = [lines('24510 L $$aEmma'), lines('24510 L $$aCandide')];
    expect(await titles(first + second)).toEqual(['Emma', 'Candide']);
    expect(await titles(`${first}000000000 000   L 0\n${second}`)).toEqual(['Emma', 'Candide']);
  });

  test('a line break within a field rejects its record, and names the line', async () => {
    expect(await read(lines('24510 L $$aEm\nma'))).toMatchObject([
      { reason: expect.stringContaining('line 4 is "ma"') },
    ]);
  });

  test('a record with no leader costs no other', async () => {
    const others = '000000002 DEL   L $$aY\n000000009 001   L 9\n000000009 24510 L $$aFaust\n';
    expect(await titles(lines('24510 L $$aEmma') + others)).toEqual(['Emma', 'rejected', 'rejected']);
  });
});

describe('MarcEdit text', () => {
  test.each([
    ['M{uml}uller, Th{eacute}r{egrave}se', 'Müller, Thérèse'],
    ['{Lstrok}{acute}od{acute}z {copy}1900 {E8}a', 'Łódź ©1900 ä'],
    ['{dollar}5 {lcub}acute{rcub} {bsol} \\ {other}', '$5 {acute} \\ \\ {other}'],
    ['{esc}(NmOSKWA{esc}(B &#x2019; é', 'Москва ’ é'],
  ])('%s is %s', async (text, title) => {
    expect(await titles(`=LDR  00000nam\\\\2200000\\i\\4500\n=245  10$a${text}\n`)).toEqual([title]);
  });

  test('a blank line within a record does not end it, and none is needed between two', async () => {
    const text = FORMATS['MarcEdit text'].write([emma, candide]).toString();
    expect(await titles(text.replaceAll('\r\n', '\n\n'))).toEqual(['Emma', 'Candide']);
    expect(await titles(text.replace('\r\n\r\n', '\r'))).toEqual(['Emma', 'Candide']);
  });
});

describe('JSON', () => {
  const [one, two] = [JSON.stringify(emma), JSON.stringify(candide)];

  test.each([
    ['objects one after another', one + two],
    ['lines with comments', `// export\n${one}\n# second\n${two}\n`],
    ['a wrapper', `{"total": 2, "records": [${one}, ${two}], "next": null}`],
    ['a wrapper for each', `{"record": ${one}}\n{"record": ${two}}\n`],
    [
      'other keys first',
      JSON.stringify([emma, candide].map(({ leader, fields }) => ({ _id: { n: 1 }, fields, leader }))),
    ],
  ])('records are found in %s', async (_name, text) => {
    expect(await titles(text)).toEqual(['Emma', 'Candide']);
  });

  test('a line that is no record is rejected, with its number', async () => {
    expect(
      (await read(`${one}\n{"title": "Faust"}\n{"id": 4}\n${two}\n`)).map(({ kind, place }) => [kind, place.line]),
    ).toEqual([
      ['marc', 1],
      ['unreadable', 2],
      ['unreadable', 3],
      ['marc', 4],
    ]);
  });

  test('an array that is cut off between two records says so', async () => {
    expect((await read(`[${one},`))[1].reason).toContain('records may be missing');
  });

  test('a misspelt indicator is read, with a note', async () => {
    expect(await read(one.replace('ind2', 'Ind2'))).toMatchObject([{ record: emma, notes: [{ kind: 'repaired' }] }]);
  });
});

describe("another producer's record", () => {
  test('is taken without its other keys', () => {
    expect(checkMarc({ ...emma, _validationOptions: {} })).toEqual({ kind: 'marc', record: emma, notes: [] });
  });

  test.each([
    [null, 'the record is null: expected an object'],
    [{ fields: [] }, '"leader" is missing: expected text in quotes'],
    [{ leader: 'short', fields: [] }, 'the leader "short" has 5 characters: expected 24'],
    [{ leader: LEADER, fields: [{ tag: '001', value: 1 }] }, 'field 001 is 1: expected text'],
    [book('1', 'a\x1fb'), 'field 245 holds U+001F after "a"'],
    [book('1', 'a\ud800'), 'field 245 holds U+D800 after "a"'],
  ])('is rejected with the cause: %#', (value, reason) => {
    expect(checkMarc(value)).toEqual({ kind: 'unreadable', reason: expect.stringContaining(reason) });
  });
});

test('either slash is a blank indicator in MarcEdit text', async () => {
  const [{ record }] = await read('=LDR  00000nam a2200000 i 4500\n=500  /\\$aa/b');
  expect(record.fields).toEqual([field('500', '  ', 'aa/b')]);
});
