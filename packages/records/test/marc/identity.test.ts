import { expect, test } from 'vitest';
import { conflictBetween, isDeletion, isStale, marcId, sameMarc, workOf } from '../../src/index.ts';
import { book, candide, emma, field, LEADER } from './samples.ts';

const deleting = (record) => ({ ...record, leader: '00000dam a2200000 i 4500' });
const changed = (time) => book('1', 'Emma', { tag: '005', value: time });
const conflict = (a, b) => conflictBetween(JSON.parse(JSON.stringify(workOf(a))), workOf(b));

test('the id is 003 and 001, trimmed', () => {
  expect(marcId(book(' 12 ', 'Emma', { tag: '003', value: 'XX ' }))).toEqual({ id: '(XX)12', notes: [] });
  expect(marcId(book('12', 'Emma')).id).toBe('12');
  expect(marcId(book('12', 'Emma', { tag: '003', value: 'O\u0308NB' })).id).toBe('(\u00d6NB)12');
});

test('with no 001 the id follows the content, with a note', () => {
  const { id, notes } = marcId(book(' ', 'Emma'));
  expect(notes).toMatchObject([{ kind: 'no-001' }]);
  expect(marcId(deleting(book(' ', 'Emma', { tag: '005', value: '20200101000000.0' }))).id).toBe(id);
  expect(marcId(book(' ', 'Faust')).id).not.toBe(id);
});

test('records are the same after NFC, whatever their 005, lengths and encoding label', () => {
  const other = { ...book('1', 'Zoe\u0308', { tag: '005', value: '2020' }), leader: '00123nam  2200049 i 4500' };
  expect(sameMarc(book('1', 'Zoë'), other)).toBe(true);
  expect(sameMarc(emma, book('1', 'Emma '))).toBe(false);
  expect(sameMarc(emma, { ...emma, leader: LEADER.replace('nam', 'cam') })).toBe(false);
});

test('leader/05 "d" is a deletion, which goes by id alone', () => {
  expect([isDeletion(emma), isDeletion(deleting(emma))]).toEqual([false, true]);
  expect(conflict(emma, deleting(candide))).toBeUndefined();
  expect(isStale(deleting(changed('20200101000000.0')), changed('20210101000000.0'))).toBe(false);
});

test.each([
  ['20200101115959.9', true],
  ['20200101120000.5', false],
  ['20200101120000', false],
  ['20191231', true],
  ['20210101000000.0', false],
  ['00000000000000.0', false],
])('against noon on 1 January 2020, is the 005 %s stale: %s', (time, stale) => {
  expect(isStale(changed(time), changed('20200101120000.5'))).toBe(stale);
});

test('another title under the same id is a conflict that quotes both and names --force', () => {
  expect(conflict(emma, candide)).toMatch(/"Emma".*"Candide".*--force/);
});

test('it is no conflict if one title begins with the other, one is missing, or an identifier is shared', () => {
  expect(conflict(book('1', 'Candide, ou, L’optimisme /'), book('1', 'CANDIDE.'))).toBeUndefined();
  expect(conflict(emma, { leader: LEADER, fields: [] })).toBeUndefined();
  const withIsbn = (title, isbn) => book('1', title, field('020', '  ', `a${isbn}`));
  expect(conflict(withIsbn('Emma', '0-306-40615-2 (pbk.)'), withIsbn('Faust', '9780306406157'))).toBeUndefined();
  expect(conflict(withIsbn('Emma', '0306406152'), withIsbn('Faust', '9780306406164'))).toBeDefined();
});
