import { collect } from '@accession/testing';
import { describe, expect, test } from 'vitest';
import { encodingNamed, readEntry } from '../../src/index.ts';
import { FORMATS } from './formats.ts';
import { book, bytes, emma, inPieces, noteKinds, OPTIONS, rawIso, read, titleIn, titles } from './samples.ts';

const file = (...raws) => bytes(raws.map((raw) => rawIso(book('1', raw), ' ')).join(''));
const [MULLER, RENEE, GAVLE] = ['M\xe8uller', 'Ren\xe9e', 'G\xe4vle'];

describe('the records of an entry that are not UTF-8', () => {
  test('are all MARC-8 where most of them show it, also those that come first', async () => {
    expect(await titles(file('Tami\xf6l ilakkiyam', RENEE, 'Sa\xf2msk\xf4rta', MULLER))).toEqual([
      'Tamil\u0332 ilakkiyam',
      'Reně',
      'Saṃskr\u0325ta',
      'Müller',
    ]);
  });

  test('have a note where they do not show it themselves', async () => {
    const parsed = await read(file(MULLER, GAVLE, MULLER));
    expect(parsed.map(noteKinds)).toEqual([[], ['doubtful-encoding'], []]);
    expect(parsed[1].notes[0].text).toContain('"Gṽle" in MARC-8 is "Gävle" in Latin-1');
  });

  test.each([
    ['none shows it', [RENEE, RENEE]],
    ['all that shows it could be Croatian in Windows-1250', ['Ve\xe8era', 'Gr\xe8ka \xe6uprija', '\xe8ovjek']],
    ['as many speak against it', [MULLER, GAVLE]],
    ['most speak against it', [RENEE, MULLER, GAVLE, 'caf\xe9 noir']],
  ])('are rejected where %s, and the reason names the flag', async (_name, raws) => {
    const parsed = await read(file('Emma', ...raws));
    expect(parsed.map(({ reason }) => reason)).toEqual([
      undefined,
      ...raws.map(() => expect.stringContaining('--encoding')),
    ]);
  });

  test('lose only the one that is damaged or cannot be MARC-8', async () => {
    expect(await titles(file(MULLER, 'M\xe8ull\xffer'))).toEqual(['Müller', 'rejected']);
    expect(await titles(file(MULLER, 'pr\xc2ejug\xc2es', MULLER))).toEqual(['Müller', 'rejected', 'Müller']);
  });

  test('are judged together however late and far apart they come', async () => {
    const plain = Array(400).fill('x'.repeat(8000));
    const parsed = await collect(readEntry(inPieces(file(...plain, RENEE, ...plain, MULLER), 65_536), OPTIONS));
    expect(parsed.map(titleIn).filter((title) => title.length < 10)).toEqual(['Reně', 'Müller']);
    expect(parsed).toHaveLength(802);
  });
});

describe.each(Object.entries(FORMATS))('%s in an encoding that the user names', (name, { write }) => {
  const written = (...raws) =>
    name.includes('2709')
      ? file(...raws)
      : bytes(raws.reduce((text, raw) => text.replace('@', raw), write(raws.map(() => book('1', '@'))).toString()));

  test.each([
    ['windows-1251', '\xc2\xee\xe9\xed\xe0', 'Война'],
    ['latin1', `${RENEE} \x93\x80\x94`, 'Renée “€”'],
    ['MARC-8', RENEE, 'Reně'],
    ['iso5426', 'Stra\xfbe', 'Straße'],
    ['gbk', '\xd6\xd0\xce\xc4', '中文'],
  ])('is read as %s', async (encoding, raw, title) => {
    expect(await read(written(raw), { encoding })).toMatchObject([
      { record: { fields: book('1', title).fields }, notes: [] },
    ]);
    expect((await read(written(raw)))[0].reason).toContain('--encoding');
  });

  test('keeps the records that are UTF-8', async () => {
    expect(await titles(written('G\xc3\xa4vle', GAVLE), { encoding: 'latin1' })).toEqual(['Gävle', 'Gävle']);
  });

  test.each(['utf-8', 'shift_jis'])('loses only the record that is not %s', async (encoding) => {
    expect(await titles(written('a\xe8 ', 'Emma'), { encoding })).toEqual(['rejected', 'Emma']);
  });
});

test.each([
  ['MARC8', 'marc-8'],
  ['ISO 5426', 'iso5426'],
  ['UTF8', 'utf-8'],
  ['Latin-1', 'windows-1252'],
  ['cp1251', 'windows-1251'],
  ['klingon', undefined],
  ['', undefined],
])('the encoding %j is known as %s', (name, known) => {
  expect(encodingNamed(name)).toBe(known);
});

test.each([0, 70_000])('UTF-8 after %i bytes of XML that declares Latin-1 is never garbled', async (padding) => {
  const start = `<?xml version="1.0" encoding="ISO-8859-1"?>`;
  const marc = FORMATS.MARCXML.write([emma, book('2', 'Gävle')])
    .toString()
    .replace(/^<\?.*/, start)
    .replace('</record>', `</record>${' '.repeat(padding)}`);
  const parsed = await collect(readEntry(inPieces(marc, 1000), OPTIONS));
  expect([titleIn(parsed[1]), noteKinds(parsed[1])]).toEqual(['Gävle', ['repaired']]);

  const rdf = `${start}<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#">${' '.repeat(padding)}<r:Description r:value="Gävle"/></r:RDF>`;
  expect((await collect(readEntry(inPieces(rdf, 1000), OPTIONS))).at(-1).reason).toContain('its text is UTF-8');
});

test.each(['Müller', 'été', 'Łódź', 'Война', 'Keeper’s', '中文'])(
  '%s encoded twice is loaded as it came, with a note',
  async (text) => {
    const decoder = new TextDecoder('windows-1252');
    for (const title of [Buffer.from(text).toString('latin1'), decoder.decode(Buffer.from(text), { stream: true })]) {
      const [parsed] = await read(FORMATS.MARCXML.write([book('1', title)]));
      expect([titleIn(parsed), noteKinds(parsed)]).toEqual([title, ['encoded-twice']]);
    }
  },
);

test.each(['«ÉTÉ»', '«\xa0café\xa0»', '“IRMÃ”', 'SÃO PAULO', 'Âge', '»Fuß«'])(
  '%s was not encoded twice',
  async (title) => {
    expect((await read(FORMATS.MARCXML.write([book('1', title)])))[0].notes).toEqual([]);
  },
);
