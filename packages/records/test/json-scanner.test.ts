import { expect, test } from 'vitest';
import { JsonScanner } from '../src/index.ts';

function found(pieces, options = {}) {
  const scanner = new JsonScanner('{}[],', options);
  let all = '';
  for (const piece of pieces) {
    for (let at = scanner.next(piece, 0); at >= 0; at = scanner.next(piece, at + 1)) all += piece[at];
  }
  return all;
}

test('punctuation inside strings is passed over, wherever the text is cut', () => {
  const text = String.raw`{"a\"{":["\\",",\\\"]"],"中":{}}`;
  for (let first = 0; first <= text.length; first++) {
    for (let second = first; second <= text.length; second++) {
      expect(found([text.slice(0, first), text.slice(first, second), text.slice(second)])).toBe('{[,],{}}');
    }
  }
});

test('a lost quote hides all that follows, unless stray quotes are ignored', () => {
  const text = '{"a": "b,\n"c": "{"\n}';
  expect([found([text]), found([text], { ignoresStrayQuotes: true })]).toEqual(['{{', '{,}']);
});
