import { expect, test } from 'vitest';
import { book, installation } from './accession.ts';

const record = (level, ...fields) =>
  `=LDR  00000na${level} a2200000 a 4500\n${fields.map((one) => `=${one}\n`).join('')}`;
const ISBN = '020  \\\\$a9780141439587';
const OCLC = '035  \\\\$a(OCoLC)5';
const title = (text) => `245  10$a${text}`;
const edition = (text) => record('m', ISBN, title('Chemistry'), `250  \\\\$a${text}`);

test.each([
  ['another edition', edition('2nd ed.'), edition('3rd ed.'), 'rejected'],
  ['the same edition in other words', edition('2nd ed.'), edition('2. edition, revised'), 'updated'],
  ['a part of a set', record('m', ISBN, title('Rome')), record('m', ISBN, title('Rome$pIndex')), 'rejected'],
  [
    'another volume under one OCLC number',
    record('m', OCLC, ISBN, title('Works$nVol. 1')),
    record('m', OCLC, ISBN, title('Works$nVol. 2')),
    'rejected',
  ],
  [
    'a chapter of a book',
    record('m', '001  a', ISBN, title('Handbook of soil')),
    record('a', ISBN, title('Handbook of soil : introduction')),
    'created',
  ],
])('with no 001 and the ISBN of a held record, %s gets its own outcome', async (_, held, later, status) => {
  const { json, write } = installation();
  const { jobs } = await json('run', write('a.mrk', held), write('b.mrk', later), '--no-publish');
  expect(jobs[1].counts).toMatchObject({ read: 1, [status]: 1 });
});

test('a KBART title keeps its record while a second title comes to share its title_id, and leaves again', async () => {
  const { json, write } = installation();
  const list = (...rows) => ['publication_title\tonline_identifier\ttitle_id', ...rows, ''].join('\n');
  const [dunes, hills] = ['Dunes\t2049-3630\td', 'Sand Hills\t0378-5955\td'];
  const load = async (...args) => (await json('run', ...args, '--no-publish')).jobs[0].counts;
  await load(write('a.txt', list(dunes)));
  write('b.txt', list(dunes, hills));
  expect(await load('b.txt', '--complete', '--dry-run')).toMatchObject({ read: 2, created: 1, updated: 1 });
  expect(await load('b.txt')).toMatchObject({ read: 2, created: 1, updated: 1 });
  expect(await load(write('c.txt', list(hills, dunes)), '--complete')).toMatchObject({ read: 2, skipped: 2 });
  expect(await load(write('d.txt', list(dunes)))).toMatchObject({ read: 1, updated: 1 });
});

test('a dry run of several files says that each is compared alone', async () => {
  const { start, write } = installation();
  const files = [write('a.mrc', book(1)), write('b.mrc', book(1, 'Book 1, revised'))];
  expect((await start('run', ...files, '--dry-run')).stdout).toContain('compared alone');
  expect((await start('run', ...files, '--together', '--dry-run')).stdout).not.toContain('compared alone');
});
