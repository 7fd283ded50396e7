import { describe, expect, test } from 'vitest';
import { identityOf, toMarcXml } from '../../src/index.ts';
import { FORMATS } from './formats.ts';
import { book, bytes, emma, field, LEADER, noteKinds, rawIso, read, titleIn } from './samples.ts';

const mrk = (...lines) => [`=LDR  ${LEADER}`, '=001  1', ...lines].join('\n');
const lastField = async (input) => {
  const [parsed, ...others] = await read(input);
  expect(others).toEqual([]);
  return parsed.reason ?? [parsed.record.fields.at(-1), ...noteKinds(parsed)];
};

describe.each([
  [
    'ISO 2709',
    (start) => bytes(rawIso({ fields: [{ tag: '245', value: Buffer.from(`10${start}\x1fbsub`).toString('latin1') }] })),
  ],
  ['MarcEdit text', (start) => mrk(`=245  10${start}$bsub`)],
  ['Aleph Sequential', (start) => `000000001 LDR   L ${LEADER}\n000000001 24510 L ${start}$$bsub`],
])('before the first subfield in %s', (_name, written) => {
  test.each(['\\', ' ', '\u200e', '\u202b\u200f', '. ', 'x'])('%j is dropped, with a note', async (start) => {
    expect(await lastField(written(start))).toEqual([field('245', '10', 'bsub'), 'repaired']);
  });

  test('words are $a, with a note', async () => {
    expect(await lastField(written('Emma :'))).toEqual([field('245', '10', 'aEmma :', 'bsub'), 'repaired']);
  });

  test('a subfield that has lost its delimiter is rejected', async () => {
    expect(await lastField(written('aEmma'))).toContain('expected two indicators and then a subfield');
  });
});

test('a stray character between the subfields of MARCXML is dropped, with a note', async () => {
  expect(await lastField(toMarcXml(emma).replace('<subfield', '\u200e<subfield'))).toEqual([
    emma.fields[1],
    'repaired',
  ]);
});

test.each([
  ['\u200e10$aEmma', ['aEmma']],
  ['10$\u200eaEmma', ['aEmma']],
  ['10$aTides /$cby Ann\n ; with maps', ['aTides /', 'cby Ann ; with maps']],
  ['10$aTides of\nthe harbour /\n$cby Ann', ['aTides of the harbour /', 'cby Ann']],
  ['10$aTides\n= Gezeiten', ['aTides = Gezeiten']],
  ['10$uhttps://example.org/a\nb', ['uhttps://example.org/ab']],
  ['10$aLiving on US$ 5 a day', ['aLiving on US$ 5 a day']],
  ['10$aLiving on $5 a day$cAnn', ['aLiving on $5 a day', 'cAnn']],
  ['10$aPrices (in $), in US$', ['aPrices (in $), in US$']],
  ['10$aEmma$c$25.00', ['aEmma', 'c$25.00']],
])('MarcEdit text %j is mended, with a note', async (content, subfields) => {
  expect(await lastField(mrk(`=245  ${content}`))).toEqual([field('245', '10', ...subfields), 'repaired']);
});

test.each([
  ['$6880-01$aEmma$81\\c$9123', ['6880-01', 'aEmma', '81\\c', '9123']],
  ['$aEmma $5DLC$=local', ['aEmma ', '5DLC', '=local']],
])('the subfields of %j are no prices', async (content, subfields) => {
  expect(await lastField(mrk(`=500  \\\\${content}`))).toEqual([field('500', '  ', ...subfields)]);
});

test('a paragraph of a field does not end its record, and a line that lost its "=" is no part of a field', async () => {
  const [{ record }, ...others] = await read(mrk('=520  \\\\$aOne.', '', 'Two.', '=650  \\0$aTides'));
  expect([record.fields.slice(1), others]).toEqual([
    [field('520', '  ', 'aOne. Two.'), field('650', ' 0', 'aTides')],
    [],
  ]);
  expect(await lastField(mrk('=245  10$aEmma', '650  \\0$aTides'))).toContain('line 4');
});

test('a blank is no subfield code in ISO 2709', async () => {
  const record = { fields: [field('245', '10', 'aLiving on', ' five a day')] };
  expect(await lastField(bytes(rawIso(record)))).toEqual([field('245', '10', 'aLiving on five a day'), 'repaired']);
});

test.each([' ', 'a'])('mnemonics are read under leader/09 %j, and an unknown one has a note', async (label) => {
  const titled = (title) => `=LDR  00000nam ${label}2200000 i 4500\n=245  10$a${title}`;
  expect(await lastField(titled('{alif}{ayn} {diaer}u {amp} m{sup2} 1{ndash}2 {ZHcy}{ucy}{kcy}'))).toEqual([
    field('245', '10', 'aʼʻ ü & m² 1–2 Жук'),
  ]);
  expect(await lastField(titled('{nosuch} {12}'))).toEqual([field('245', '10', 'a{nosuch} {12}'), 'unknown-mnemonic']);
});

test.each(Object.entries(FORMATS))("Sierra's braces in %s are characters, with a note", async (_name, { write }) => {
  const [parsed] = await read(write([book('1', 'Keeper{u2019}s {uD840}{uDC0B}')]));
  expect([titleIn(parsed), noteKinds(parsed)]).toEqual(['Keeper’s 𠀋', ['repaired']]);
});

test.each(Object.entries(FORMATS))(
  "danMARC's id in %s is 001 $a, and Aleph's tags are kept",
  async (_name, { write }) => {
    const fields = [
      field('001', '00', 'a1234567', 'b870970'),
      field('DEL', '  ', 'aY'),
      field('STA', '  ', 'aDELETED'),
    ];
    const [{ record }] = await read(write([{ leader: LEADER, fields }]));
    expect([identityOf(record).id, record.fields]).toEqual(['1234567', fields]);
  },
);

test('three indicators are named as the cause', async () => {
  const raw = '00078nam0a32000491  450 001001600000245001200016\x1e000\x1fa1234567\x1ffa\x1e000\x1faApples\x1e\x1d';
  expect(await lastField(bytes(raw))).toContain('three indicators');
});

test.each([
  [
    'MARC-JSON',
    {
      leader: LEADER,
      controlfield: [{ tag: '001', data: '1' }],
      datafield: [{ tag: '245', ind: '10', subfield: [{ code: 'a', data: 'Emma' }] }],
    },
  ],
  [
    'MARC-JSON with sorted keys',
    {
      controlfields: [{ tag: '001', value: '1' }],
      datafields: [{ ind1: '1', ind2: '0', subfields: [{ code: 'a', value: 'Emma' }], tag: '245' }],
      leader: LEADER,
    },
  ],
  [
    'MARC-HASH',
    {
      type: 'marc-hash',
      version: [1, 0],
      leader: LEADER,
      fields: [
        ['001', '1'],
        ['245', '1', '0', [['a', 'Emma']]],
      ],
    },
  ],
  [
    'marcjs',
    {
      leader: LEADER,
      fields: [
        ['001', '1'],
        ['245', '10', 'a', 'Emma'],
      ],
    },
  ],
])('%s is read', async (_name, value) => {
  expect(await read(JSON.stringify([value, value]))).toMatchObject([{ record: emma }, { record: emma }]);
});
