import { expect, test } from 'vitest';
import { byteSize, formatBytes, hideCredentials, integer, list, oneOf, url, yesOrNo } from '../src/index.ts';

test.each([
  [integer(0, 10), { '0': 0, ' 10 ': 10 }, ['11', '-1', '1.5', '1e1', '0x1', ' ', '5s']],
  [yesOrNo, { TRUE: true, ' on': true, '0': false, No: false }, ['', 'maybe', 'constructor']],
  [oneOf(['CREATE', 'FIX']), { create: 'CREATE', ' FIX ': 'FIX' }, ['UPDATE']],
  [list, { 'a, b,,c ': ['a', 'b', 'c'] }, []],
  [url('http', 'https'), { ' https://example.org ': 'https://example.org' }, ['example.org:80', 'ftp://example.org']],
  [byteSize, { '512': 512, '1.5 KiB': 1536, '15MiB': 15_728_640 }, ['0', '15 MB', 'MiB', '-1']],
])('$expected', (value, right, wrong) => {
  for (const [text, meaning] of Object.entries(right)) expect(value.parse(text)).toEqual(meaning);
  expect(wrong.filter((text) => value.parse(text) !== undefined)).toEqual([]);
});

test.each([
  [0, '0 B'],
  [1023, '1023 B'],
  [1536, '1.5 KiB'],
  [200 * 2 ** 30, '200 GiB'],
  [2 ** 51, '2048 TiB'],
])('%i bytes are %s', (bytes, text) => {
  expect(formatBytes(bytes)).toBe(text);
});

test.each([
  ['amqp://user:s3cret@host/', 'amqp://***@host/'],
  ['https://token@host/', 'https://***@host/'],
  ['redis://:s3cret@host', 'redis://***@host'],
  ['mongodb://user:p@ss/word@a:1,b:2/db failed', 'mongodb://***@a:1,b:2/db failed'],
  ['amqp://me@example.org:s3cret@host/', 'amqp://***@host/'],
  ['from amqp://a:b@one to amqp://c:d@two', 'from amqp://***@one to amqp://***@two'],
])('%s is shown as %s', (text, shown) => {
  expect(hideCredentials(text)).toBe(shown);
});

test.each(['write to desk@example.org', 'https://example.org/@library', 'file:///inbox/a.zip@1767139200000'])(
  '%s holds no credentials',
  (text) => {
    expect(hideCredentials(text)).toBe(text);
  },
);
