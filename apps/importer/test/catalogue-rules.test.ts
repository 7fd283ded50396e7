import { expect, test } from 'vitest';
import { embedded, marc, rdf } from './embedded.ts';

const statuses = (outcomes) => outcomes.map(({ status }) => status);

test('UPSERT creates a new id, updates a changed record and skips an identical one', async () => {
  const { load, held } = await embedded();
  await load([marc('1', 'Kalevala'), marc('2', 'Edda')]);
  const outcomes = await load([marc('1', 'Kalevala'), marc('2', 'Edda, annotated'), marc('3', 'Beowulf')]);
  expect(statuses(outcomes)).toEqual(['skipped', 'updated', 'created']);
  expect(await held()).toEqual(
    ['Kalevala', 'Edda, annotated', 'Beowulf'].map((title) => expect.stringContaining(title)),
  );
});

test('a record that differs only in its 005 and its normalisation form is identical', async () => {
  const { load } = await embedded();
  await load([marc('1', 'Émile'.normalize('NFC'), { changed: '20200101000000.0' })]);
  expect(statuses(await load([marc('1', 'Émile'.normalize('NFD'), { changed: '20250101000000.0' })]))).toEqual([
    'skipped',
  ]);
});

test.each([
  ['CREATE', ['rejected', 'created']],
  ['UPDATE', ['updated', 'rejected']],
  ['DELETE', ['deleted', 'skipped']],
])('%s, for an id that is held and one that is not', async (operation, expected) => {
  const { load } = await embedded();
  await load([marc('1', 'Edda')]);
  expect(statuses(await load([marc('1', 'Edda, annotated'), marc('2', 'Beowulf')], { operation }))).toEqual(expected);
});

test('leader/05 d deletes by id alone, and the outcome names what went', async () => {
  const { load, held } = await embedded();
  await load([marc('1', 'Edda')]);
  const outcomes = await load([marc('1', 'Withdrawn', { status: 'd' }), marc('2', 'Withdrawn', { status: 'd' })]);
  expect(outcomes).toMatchObject([
    { status: 'deleted', title: 'Edda' },
    { status: 'skipped', notes: [{ kind: 'nothing-to-delete' }] },
  ]);
  expect(await held()).toEqual([]);
});

test("one source never changes or deletes another's record", async () => {
  const { load, held } = await embedded();
  await load([marc('1', 'Edda')], { source: 'a' });
  expect(statuses(await load([marc('1', 'Beowulf')], { source: 'b' }))).toEqual(['created']);
  expect(statuses(await load([marc('1', 'Edda')], { source: 'c', operation: 'DELETE' }))).toEqual(['skipped']);
  expect(await held()).toHaveLength(2);
});

test.each([
  ['a reused id is rejected', marc('1', 'Beowulf', { changed: '20250101000000.0' }), 'rejected'],
  ['an older version is skipped', marc('1', 'Edda, annotated', { changed: '20100101000000.0' }), 'skipped'],
])('%s with a reason that names --force, which loads it', async (_, record, status) => {
  const { load } = await embedded();
  await load([marc('1', 'Edda', { changed: '20200101000000.0' })]);
  expect(await load([record])).toMatchObject([{ status, reason: expect.stringContaining('--force') }]);
  expect(statuses(await load([record], { allow: ['conflicts', 'stale', 'deletions'] }))).toEqual(['updated']);
});

test('a later RDF record replaces the properties that it states, and says how many values went', async () => {
  const { load, held } = await embedded();
  await load([
    rdf('a', [
      ['name', 'one'],
      ['name', 'two'],
      ['place', 'here'],
    ]),
  ]);
  const later = rdf('a', [['name', 'three']]);

  expect(await load([later])).toMatchObject([{ status: 'updated', notes: [{ kind: 'values-removed', count: 2 }] }]);
  expect(await held()).toEqual([
    rdf('a', [
      ['name', 'three'],
      ['place', 'here'],
    ]).data,
  ]);
  expect(statuses(await load([later]))).toEqual(['skipped']);

  expect(await load([later], { replace: true })).toMatchObject([{ status: 'updated', notes: [{ count: 1 }] }]);
  expect(await held()).toEqual([later.data]);
});
