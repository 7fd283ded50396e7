import { csvLine } from '@accession/records';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';

test.each(['=1+1', '@x', '+A1', '-2+3', '-cmd|x!A0', '\t=1', ' =1', '\r=1'])(
  '%j stays text in a spreadsheet',
  (cell) => {
    expect(parse(csvLine([cell], true))).toEqual([[`'${cell}`]]);
    expect(parse(csvLine([cell], false))).toEqual([[cell]]);
  },
);

test.each(['-5', '+32 2 555 01 23', '-1.5e-3', '+1 (202) 555-0100', '-', 'a=b'])('%j is unchanged', (cell) => {
  expect(csvLine([cell], true)).toBe(`${cell}\n`);
});

test('another parser reads any cells back exactly', () => {
  const cell = fc.string({ unit: fc.constantFrom('"', ',', '\r', '\n', ' ', 'é', '😀', ';', 'a') });
  const property = fc.property(fc.array(cell, { minLength: 1 }), (cells) => {
    expect(parse(csvLine(cells, false).repeat(2), { skip_empty_lines: true })).toEqual([cells, cells]);
  });
  fc.assert(property, { seed: 1 });
});
