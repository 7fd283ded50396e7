import { expect, test } from 'vitest';
import { read, XSD } from './reading.ts';

// From XML Schema 1.1, part 2.
test.each([
  [
    'date',
    ['2024-02-29', '2000-02-29Z', '-0044-03-15+01:00'],
    ['31/02/2024', '2023-02-29', '1900-02-29', '2024-04-31', '2024', ''],
  ],
  [
    'dateTime',
    ['2024-01-31T24:00:00', '2024-01-31T09:00:00.5-14:00'],
    ['2024-01-31', '2024-01-31 09:00:00', '2024-01-31T09:00'],
  ],
  ['gYear', ['1835', '0800', '12024'], ['800', 'c1835', '02024']],
  ['gMonthDay', ['--02-29'], ['--02-30', '--11-31']],
  ['duration', ['P1Y', '-PT0.5S'], ['P', 'P1YT', '1Y']],
  ['boolean', ['true', '0'], ['True', 'yes']],
  ['integer', ['+05', '-0'], ['1.0', ' 1', '1,000']],
  ['byte', ['-128', '000000000000000000000000127'], ['128']],
  ['positiveInteger', ['9'.repeat(50)], ['0']],
  ['decimal', ['1.', '.5'], ['1e3', '1,5']],
  ['double', ['1e3', '-INF', 'NaN'], ['inf']],
  ['string', ['anything'], []],
])('only what xsd:%s forbids gets a note', async (datatype, allowed, forbidden) => {
  const values = [...allowed, ...forbidden];
  const { triples } = await read(values.map((value) => `<a:s> <a:p> "${value}"^^<${XSD}${datatype}> .\n`).join(''));
  expect(triples).toHaveLength(values.length);
  expect(values.filter((_, at) => triples[at].notes?.[0].kind === 'invalid-literal')).toEqual(forbidden);
});
