import { expect, test } from 'vitest';
import { marc, queued } from './stores.ts';

test('of records with one id, the last is loaded and the others say what superseded them', async () => {
  const { items } = await queued({
    'a.mrc': marc(['1', 'Edda'], ['2', 'Beowulf'], ['1', 'Edda']),
    'b.mrc': marc(['1', 'Edda, revised']),
  });
  expect(items).toMatchObject([
    {
      kind: 'skipped',
      key: { format: 'marc', id: '1' },
      reason: 'superseded by record 3 of a.mrc, which has the same id',
    },
    { kind: 'record' },
    { kind: 'skipped', reason: 'superseded by record 1 of b.mrc, which has the same id' },
    { kind: 'record' },
  ]);
});

test('another work under the same id is rejected with its bytes, and the first still stands', async () => {
  const { items } = await queued(marc(['1', 'Edda'], ['1', 'Beowulf'], ['1', 'Edda, revised']));
  expect(items.map(({ kind }) => kind)).toEqual(['skipped', 'rejected', 'record']);
  expect(items[1].reason).toMatch(/^conflict with record 1 .*--force/);
  expect(items[1].original.bytes).toEqual(marc(['1', 'Beowulf']));
});

test.each([
  ['--allow conflicts', { allow: ['conflicts'] }, 'n', ['skipped', 'record']],
  ['the operation DELETE', { operation: 'DELETE' }, 'n', ['record', 'rejected']],
  ['leader/05 d', {}, 'd', ['record', 'rejected']],
])('another work under the same id, with %s', async (_, request, status, kinds) => {
  const { items } = await queued(marc(['1', 'Edda'], ['1', 'Beowulf', status]), { request });
  expect(items.map(({ kind }) => kind)).toEqual(kinds);
});

test('thousands of records under a few ids leave one for each', async () => {
  const { items } = await queued(marc(...Array.from({ length: 2500 }, (_, n) => [`${n % 2}`, 'Edda'])));
  expect(items.filter(({ kind }) => kind === 'record').map(({ sequence }) => sequence)).toEqual([2499, 2500]);
});
