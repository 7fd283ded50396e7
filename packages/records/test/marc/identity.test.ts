import { expect, test } from 'vitest';
import { identityOf, isDeletion, notesOn, sameMarc } from '../../src/index.ts';
import { book, emma, field, LEADER } from './samples.ts';

const deleting = (record) => ({ ...record, leader: '00000dam a2200000 i 4500' });

test('the id is 003 and 001, trimmed', () => {
  expect(identityOf(book(' 12 ', 'Emma', { tag: '003', value: 'XX ' })).id).toBe('(XX)12');
  expect(identityOf(book('12', 'Emma')).id).toBe('12');
  expect(identityOf(book('12', 'Emma', { tag: '003', value: 'O\u0308NB' })).id).toBe('(\u00d6NB)12');
});

test.each([
  [[field('020', '  ', 'a0-306-40615-2 (pbk.)'), field('035', '  ', 'a(OCoLC)12')], '(OCoLC)12'],
  [[field('020', '  ', 'a0306406152'), field('024', '7 ', 'a10.1000/ABC', '2doi')], 'doi:10.1000/abc'],
  [[field('020', '  ', 'a0-306-40615-2 (pbk.)')], 'isbn:9780306406157'],
  [[field('020', '  ', 'a9780306406164 (set)'), field('020', '  ', 'a0306406152 (v. 1)')], 'isbn:9780306406157'],
  [[field('035', '  ', 'a(OCoLC)'), field('020', '  ', 'a0306406152')], 'isbn:9780306406157'],
])('with no 001, its 035, DOI or ISBN serves (%#)', (fields, id) => {
  const identity = identityOf(book(' ', 'Emma', ...fields));
  expect([identity.id, notesOn(identity)]).toEqual([id, []]);
});

test('an OCLC number finds its record in any spelling', () => {
  const [a, b] = ['a(OCoLC)ocm00012345', 'a(OCoLC)12345'].map((text) =>
    identityOf(book(' ', 'Emma', field('035', '  ', text))),
  );
  expect(a.match).toBe(b.match);
});

test('with none of those the id follows the content, with a note', () => {
  const { id, match } = identityOf(book(' ', 'Emma'));
  expect(notesOn({ match })).toMatchObject([{ kind: 'no-001' }]);
  expect(identityOf(deleting(book(' ', 'Emma', { tag: '005', value: '20200101000000.0' }))).id).toBe(id);
  expect(identityOf(book(' ', 'Faust')).id).not.toBe(id);
});

test('records are the same after NFC, whatever their 005, lengths and encoding label', () => {
  const other = { ...book('1', 'Zoe\u0308', { tag: '005', value: '2020' }), leader: '00123nam  2200049 i 4500' };
  expect(sameMarc(book('1', 'Zoë'), other)).toBe(true);
  expect(sameMarc(emma, book('1', 'Emma '))).toBe(false);
  expect(sameMarc(emma, { ...emma, leader: LEADER.replace('nam', 'cam') })).toBe(false);
});

test('leader/05 "d" is a deletion', () => {
  expect([isDeletion(emma), isDeletion(deleting(emma))]).toEqual([false, true]);
});
