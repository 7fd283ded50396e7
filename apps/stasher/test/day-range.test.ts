import { expect, test } from 'vitest';
import { rangeOf } from '../src/day-range.ts';

const TODAY = '2016-03-02';

test.each([
  [{}, 1, '2016-03-01', '2016-03-01'],
  [{}, 100, '2015-11-23', '2016-03-01'],
  [{ days: 3 }, 100, '2016-02-28', '2016-03-01'],
  [{ from: '2016-01-05' }, 1, '2016-01-05', '2016-03-01'],
  [{ from: TODAY }, 1, TODAY, TODAY],
  [{ until: '2016-01-05' }, 1, '2016-01-05', '2016-01-05'],
  [{ from: '2016-01-05', days: 2 }, 1, '2016-01-05', '2016-01-06'],
  [{ until: '2016-01-05', days: 2 }, 1, '2016-01-04', '2016-01-05'],
])('%j, where %i days are usual, is %s to %s', (choice, usual, from, until) => {
  expect(rangeOf(choice, usual, TODAY)).toEqual({ from, until });
});

test.each([
  [{ until: '2016-03-03' }, 'has not begun'],
  [{ from: '2016-02-02', until: '2016-02-01' }, 'is after'],
  [{ from: '2016-02-01', until: '2016-02-02', days: 2 }, 'at most two'],
])('%j is refused', (choice, message) => {
  expect(() => rangeOf(choice, 1, TODAY)).toThrow(message);
});
