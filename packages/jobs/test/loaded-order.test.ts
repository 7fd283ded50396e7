import { expect, test } from 'vitest';
import { inLoadedOrder } from '../src/mongodb/loaded-order.ts';

const change = (status, before, after) => ({ format: 'marc', id: '1', status, before, after });
const created = (text) => change('created', undefined, text);
const updated = (before, after) => change('updated', before, after);

test.each([
  [
    'a correction with an earlier time',
    [
      [2, updated('a', 'b')],
      [1, created('a')],
    ],
    [1, 2],
  ],
  [
    'two updates with their times swapped',
    [
      [1, created('a')],
      [3, updated('b', 'c')],
      [2, updated('a', 'b')],
    ],
    [1, 2, 3],
  ],
  [
    'a record made again before its deletion',
    [
      [1, created('a')],
      [3, created('b')],
      [2, change('deleted', 'a')],
    ],
    [1, 2, 3],
  ],
  [
    'a job that did go ahead',
    [
      [1, created('a')],
      [3, updated('a', 'c')],
      [2, updated('c', 'b')],
    ],
    [1, 3, 2],
  ],
  [
    'pruned texts',
    [
      [2, updated()],
      [1, created()],
    ],
    [1, 2],
  ],
  [
    'a catalogue that was lost between two jobs',
    [
      [1, created('a')],
      [2, created('b')],
    ],
    [1, 2],
  ],
])('the order of format 1 is found for %s', async (_, byTime, expected) => {
  const chunks = byTime.map(([jobNumber, row]) => ({ id: String(jobNumber), jobNumber, row }));
  const loaded = await inLoadedOrder(chunks, async ({ row }) => [row]);
  expect(loaded.map(({ jobNumber }) => jobNumber)).toEqual(expected);
});
