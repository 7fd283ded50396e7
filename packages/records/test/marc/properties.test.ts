import { collect } from '@accession/testing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { originalOf, recordFromText, recordText, rejectsLayout, toMrk } from '../../src/index.ts';
import { marcReaders } from '../../src/marc/readers.ts';
import { FORMATS } from './formats.ts';
import {
  book,
  candide,
  emma,
  faust,
  field,
  inPieces,
  LEADER,
  OPTIONS,
  read,
  titleIn,
  titles,
  unimarc,
} from './samples.ts';

const runs = (numRuns) => ({ seed: 2709, numRuns });
const PIECES = [
  ...'aZ09 .,é中𠀋ש<>&"\'\\{}[]=^#',
  'e\u0301',
  'US$5',
  '&#x41;',
  '{acute}',
  '</record>',
  '{"leader":',
  ']]>',
];
const textOf = (pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((some) => some.join(''));

function recordsOf(text) {
  const indicator = fc.constantFrom(...' 019');
  const subfields = fc.array(fc.record({ code: fc.constantFrom(...'abz06'), value: text }), {
    minLength: 1,
    maxLength: 3,
  });
  const data = fc.record({
    tag: fc.constantFrom('020', '245', '880', 'CAT'),
    ind1: indicator,
    ind2: indicator,
    subfields,
  });
  const control = fc.record({ tag: fc.constantFrom('001', '008'), value: textOf([...'a1 |é']) });
  const record = fc
    .tuple(control, fc.array(data, { maxLength: 4 }))
    .map(([a, b]) => ({ leader: LEADER, fields: [a, ...b] }));
  return fc.array(record, { minLength: 1, maxLength: 4 });
}

const anyRecords = recordsOf(textOf([...PIECES, '\r', '\n', '\r\n', '\t', '$', '\u0085', '\u2028']));
const fieldsIn = (parsed) => parsed.map((one) => one.record?.fields ?? one);

test('a record comes back exactly from its stored text', () => {
  fc.assert(
    fc.property(anyRecords, ([data]) => {
      const record = { format: 'marc', id: '1', data };
      expect(recordFromText(record, recordText(record))).toEqual(record);
    }),
    runs(200),
  );
});

describe.each(Object.entries(FORMATS))('%s', (_name, { syntax, write, parts, join }) => {
  const records = ['mrk', 'aleph-sequential'].includes(syntax) ? recordsOf(textOf(PIECES)) : anyRecords;
  const reader = marcReaders.find((one) => one.syntax === syntax);
  const readInPieces = (input, size, options = OPTIONS) => collect(reader.read(inPieces(input, size), options));

  /** One byte changed, added or taken out. */
  const damage = fc
    .tuple(
      fc.nat(),
      fc.nat(1),
      fc.oneof(
        fc.constantFrom('', ...'\x1d\x1e\x1f\n<>&"{}[]$=7 '),
        fc.nat(255).map((byte) => String.fromCharCode(byte)),
      ),
    )
    .map(([position, removed, added]) => (part) => {
      const at = position % part.length;
      return Buffer.concat([part.subarray(0, at), Buffer.from(added, 'latin1'), part.subarray(at + removed)]);
    });
  const three = [emma, candide, faust].map((record) => ({
    ...record,
    fields: [...record.fields, field('500', '  ', 'aé中')],
  }));

  test('writing and reading gives the records back', async () => {
    await fc.assert(
      fc.asyncProperty(records, async (written) => {
        expect(fieldsIn(await read(write(written)))).toEqual(written.map(({ fields }) => fields));
      }),
      runs(100),
    );
  });

  test('any split into pieces gives the same result, also of a damaged file', async () => {
    await fc.assert(
      fc.asyncProperty(records, damage, fc.integer({ min: 1, max: 40 }), async (written, damaged, size) => {
        const [first, ...others] = parts([...three, ...written]);
        const input = join([first, ...others.slice(0, -1), damaged(others.at(-1))]);
        expect(await readInPieces(input, size)).toEqual(await readInPieces(input));
      }),
      runs(60),
    );
  });

  test('é中 fed one byte at a time is the same as in one piece', async () => {
    expect((await readInPieces(write([...three, book('4', 'é中')]), 1)).map(titleIn).at(-1)).toBe('é中');
  });

  test('damage to one record leaves its neighbours whole, and counts once', async () => {
    await fc.assert(
      fc.asyncProperty(fc.nat(2), damage, async (victim, damaged) => {
        const parsed = await read(join(parts(three).map((part, n) => (n === victim ? damaged(part) : part))));
        expect(parsed.map(({ place }) => place.number)).toEqual([1, 2, 3]);
        expect(fieldsIn(parsed).toSpliced(victim, 1)).toEqual(three.toSpliced(victim, 1).map(({ fields }) => fields));
      }),
      runs(500),
    );
  });

  test('a record that loses its second half does not take the next with it', async () => {
    const [first, second, third] = parts(three);
    const cut = Buffer.concat([second.subarray(0, second.length / 2), Buffer.from(syntax === 'iso2709' ? '' : '\n')]);
    expect((await titles(join([first, cut, third]))).toSpliced(1, 1)).toEqual(['Emma', 'Faust']);
  });

  test.each([100, 65_536])('a record over the size limit is rejected by name, in pieces of %i', async (size) => {
    const large = book('2', 'Candide', ...Array(5).fill(field('500', '  ', `a${'x'.repeat(5000)}`)));
    const parsed = await readInPieces(write([emma, large, faust]), size, { ...OPTIONS, maxRecordBytes: 2048 });
    expect(parsed.map(titleIn)).toEqual(['Emma', 'rejected', 'Faust']);
    expect(parsed[1].reason).toBe('the record is larger than 2 KiB, the limit set by MAX_RECORD_BYTES');
    expect(parsed[1].original).toBeUndefined();
  });

  test('a mended file of rejects loads exactly the records that were missing', async () => {
    const swapped = (input, from, to) => Buffer.from(input.toString('latin1').replaceAll(from, to), 'latin1');
    const parsed = await read(swapped(write([book('1', 'Em#a'), candide, book('3', 'Ho#er')]), '#', '\xff'));
    const rejects = rejectsFile(parsed.flatMap(({ original }) => original ?? []));
    expect(await titles(rejects)).toEqual(['rejected', 'rejected']);
    expect(await titles(swapped(rejects, '\xff', 'm'))).toEqual(['Emma', 'Homer']);
  });
});

describe.each(marcReaders.map(({ syntax }) => syntax))(
  'a record that is rejected after it was read from %s',
  (syntax) => {
    const originalIn = (data) => originalOf({ format: 'marc', id: '1', data }, syntax);

    test('comes back from its file of rejects, whatever it holds', async () => {
      const odd = [
        book('1', 'x'.repeat(10_000)),
        book('1', 'Emma', { ...field('092', '  '), subfields: [{ code: 'fields', value: 'd' }] }),
        book('1', 'Emma', { tag: '500', value: 'note' }),
        book('1', 'Emma', { tag: '008', value: 'a^b\\c $' }),
        book('1', 'Emma', field('FMT', '/\\', '$x'), field('CAT', '  ')),
        book('1', 'Emma', field('505', '  ', 'ax'), field('505', '  ', '9^', 'ay')),
        book('1', `=LDR  ${LEADER}`),
        unimarc('50', '&#x41; {acute}é'),
      ];
      await fc.assert(
        fc.asyncProperty(fc.oneof(anyRecords, recordsOf(textOf(PIECES))), async ([data]) => {
          const original = originalIn(data);
          const parsed = await read(rejectsFile([original, original]));
          expect(fieldsIn(parsed)).toEqual([data.fields, data.fields]);
          expect(parsed[0].record.leader.slice(5, 12)).toBe(data.leader.slice(5, 12));
          expect(parsed[0].syntax).toBe(original.syntax);
        }),
        { ...runs(300), examples: odd.map((record) => [[record]]) },
      );
    });

    test('is written in that syntax', () => {
      expect(originalIn(book('1', 'US$5 {é} \\ <&>')).syntax).toBe(syntax);
    });
  },
);

test('MarcEdit text is written as MARCMaker specifies it', () => {
  expect(toMrk(book('a 1', 'US$5 {é}', field('650', ' 0', 'aTides')))).toBe(
    '=LDR  00000nam\\a2200000\\i\\4500\n=001  a\\1\n=245  10$aUS{dollar}5 {lcub}é{rcub}\n=650  \\0$aTides',
  );
});

function rejectsFile(originals) {
  const { opening, separator, closing } = rejectsLayout(originals[0].syntax);
  const parts = [opening, ...originals.flatMap(({ bytes }, n) => (n ? [separator, bytes] : [bytes])), closing];
  return Buffer.concat(parts.map((part) => Buffer.from(part)));
}
