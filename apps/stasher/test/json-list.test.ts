import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JsonListSplitter } from '../src/json-list.ts';

function split(text, size = 1) {
  const splitter = new JsonListSplitter('deposits');
  const bytes = Buffer.from(text);
  const items = [];
  for (let start = 0; start < bytes.length; start += size)
    items.push(...splitter.push(bytes.subarray(start, start + size)));
  return { items, rest: splitter.end() };
}

test('any list comes out as JSON.parse reads it, however the bytes are cut', () => {
  const value = fc.oneof(fc.jsonValue(), fc.string({ unit: fc.constantFrom(...'"\\[]{},é中😀') }));
  const property = fc.property(
    fc.array(value),
    value,
    fc.integer({ min: 1, max: 40 }),
    fc.nat(2),
    (deposits, other, size, indent) => {
      const text = JSON.stringify({ before: [other], meta: { deposits: [1] }, deposits, after: [other] }, null, indent);
      const { items, rest } = split(text, size);
      expect({ ...rest, deposits: items.map((item) => JSON.parse(item)) }).toEqual(JSON.parse(text));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('an item keeps its spelling, and a byte order mark is no fault', () => {
  const item = '{"id":12345678901234567890,"x":1.50,"t":"\\u00e9"}';
  expect(split(`\ufeff{"deposits":[ ${item} ]}`).items).toEqual([item]);
});

test.each(['', '{"deposits":[{}', '{"deposits":[{}]', '{"events":[]}', '<html>', 'null'])('%j is refused', (text) => {
  expect(() => split(text)).toThrow(SyntaxError);
});

test('a value past the limit is refused before it ends', () => {
  expect(() => split(`{"deposits":["${'x'.repeat(17 * 2 ** 20)}`, 2 ** 20)).toThrow('longer than 16 MiB');
});
