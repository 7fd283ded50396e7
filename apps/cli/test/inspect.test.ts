import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { profileFrom } from '@accession/sources';
import { temporaryFolder } from '@accession/testing';
import { expect, test } from 'vitest';
import { book, books, installation } from './accession.ts';
import { mrk } from './deliveries.ts';

const parsed = ({ profile }) => profileFrom({ name: 'proposed.yaml', text: profile });
const withFields = (id, ...fields) => `${mrk(id, 'A title').trimEnd()}\n${fields.join('\n')}\n\n`;

/** A record whose title is these bytes, with a leader that says UTF-8. */
function bookInBytes(id, title) {
  const stand = '~'.repeat(title.length);
  return Buffer.from(book(id, stand).toString('latin1').replace(stand, title), 'latin1');
}

test('fields are counted, and the best field that is in every record and unique is proposed as id', async () => {
  const { json, start, write } = installation();
  const records = [
    withFields(1, '=020  \\\\$a0306406152', '=035  \\\\$a(OCoLC)11', '=650  \\0$aOne$xA$xB', '=650  \\0$aTwo'),
    withFields(1, '=020  \\\\$a978-0-306-40615-7', '=035  \\\\$a(OCoLC)12'),
    withFields(2, '=035  \\\\$a(OCoLC)ocm00013', '=650  \\0$aThree'),
  ];
  const found = await json('inspect', write('a.mrk', records.join('')));
  expect(found).toMatchObject({ status: 0, records: 3, formats: { mrk: 1 } });
  expect(found.fields.filter(({ name }) => name.startsWith('650'))).toEqual([
    { name: '650', records: 2, times: 3 },
    { name: '650$a', records: 2, times: 3 },
    { name: '650$x', records: 1, times: 2 },
  ]);
  expect(found.ids).toMatchObject([
    { field: '001', records: 3, repeated: 1, serves: false },
    { field: '035$a(OCoLC)', serves: true },
    { field: '035$a', serves: true },
    { field: '020$a', records: 2, repeated: 1, serves: false },
  ]);
  expect(await parsed(found)).toMatchObject({ title: 'a', id: ['035$a(OCoLC)'], editor: undefined });
  expect((await start('inspect', 'a.mrk')).stdout).toMatch(/^650 +2 +66% +3 +\$a 2 +\$x 1$/m);
  expect((await start('inspect', 'a.mrk', '--profile')).stdout).toBe(found.profile);
});

test('a record that comes again in another delivery is no sign of a bad id', async () => {
  const { json, write } = installation();
  const { ids } = await json('inspect', write('new.mrc', books(3)), write('changed.mrc', books(2)));
  expect(ids).toMatchObject([{ field: '001', records: 5, repeated: 0, serves: true }]);
});

test('a KBART list is recognised, and gets neither an id nor a line under files', async () => {
  const { json, write } = installation();
  const rows = [
    'publication_title\tprint_identifier\tonline_identifier\tdate_first_issue_online\ttitle_url\ttitle_id',
    'Nature\t0028-0836\t1476-4687\t1990\thttps://example.org/1\tnature',
    'Nature\t0028-0836\t1476-4687\t2005\thttps://example.org/2\tnature',
  ];
  const found = await json('inspect', write('titles.txt', `${rows.join('\n')}\n`));
  expect(found).toMatchObject({ records: 2, formats: { kbart: 1 }, ids: [] });
  expect(await parsed(found)).toMatchObject({ id: undefined, files: [] });
});

test('a file of records that only its name calls deletions is pointed out, in a comment', async () => {
  const { json, write } = installation();
  const found = await json('inspect', write('202603_del.mrc', books(2)), write('deleted.mrc', book(3, 'Gone', 'd')));
  expect(found.profile.match(/.*deletes.*/g)).toEqual([
    expect.stringContaining('# - { name: "*_del.mrc", deletes: true }'),
  ]);
});

test('encodings are told by the bytes, and one that is given goes into the profile', async () => {
  const { json, write } = installation();
  const mixed = [book(1), book(2, 'Café'), bookInBytes(3, 'Caf\xe2e de la r\xe2evolution')];
  const utf16 = Buffer.from(`\ufeff${mrk(4, 'Café')}`, 'utf16le');
  const { encodings } = await json('inspect', write('a.mrc', Buffer.concat(mixed)), write('b.mrk', utf16));
  expect(encodings.marc).toEqual({ ascii: 1, 'utf-8': 1, 'marc-8': 1, 'utf-16le': 1 });

  write('russian.mrc', bookInBytes(1, '\xc2\xee\xe9\xed\xe0 \xe8 \xec\xe8\xf0'));
  expect(await json('inspect', 'russian.mrc')).toMatchObject({ records: 0, unreadable: { count: 1 } });
  const given = await json('inspect', 'russian.mrc', '--encoding', 'cp1251');
  expect([given.encodings.marc, (await parsed(given)).encoding]).toEqual([{ 'windows-1251': 1 }, 'windows-1251']);
});

test('an archive of MARC, RDF and lists is inspected, and nothing is left on the disk', async () => {
  const scratch = temporaryFolder();
  const { json, write, cwd } = installation({ TMPDIR: scratch });
  mkdirSync(join(cwd, 'in'));
  write('in/a.mrc', Buffer.concat([book('001'), book('012', 'Gone', 'd')]));
  write('in/one.ttl', '<urn:x:a> <urn:p:name> "A", "B"; <urn:p:in> [ <urn:p:name> "C" ] . <urn:x:b> <urn:p:age> 1 .');
  write('in/two.nt', '<urn:x:b> <urn:p:name> "D" .\n');
  write('in/broken.ttl', '@prefix x: <urn:x:> . x:c <urn:p:lost> "E" . x:d <urn:p:lost> "never closed');
  write('in/2026-01-deleted.csv', 'System number,Title\n7,Seven\n');
  write('in/new-titles.csv', 'System number,Title\n8,Eight\n');
  write('in/removed.csv', '#,System number\n1,9\n');
  write('in/README.txt', 'Hello');
  execFileSync('tar', ['czf', 'all.tgz', 'in'], { cwd });
  execFileSync('tar', ['czf', 'nested.tgz', 'all.tgz'], { cwd });

  const found = await json('inspect', 'nested.tgz');
  expect(found).toMatchObject({
    records: 4,
    kinds: { bibliographic: 2, rdf: 2 },
    deletions: 1,
    formats: { iso2709: 1, turtle: 3 },
    unreadable: { count: 1, first: [{ name: expect.stringContaining('broken.ttl') }] },
    unread: { count: 3 },
    ignored: { count: 1 },
    properties: [
      { name: 'urn:p:age', records: 1, times: 1 },
      { name: 'urn:p:in', records: 1, times: 1 },
      { name: 'urn:p:name', records: 2, times: 4 },
    ],
  });
  const { files } = await parsed(found);
  expect(files).toMatchObject([{ deletes: { column: '1', pad: 3 } }]);
  expect(files[0].fits('2027-12-deleted.csv')).toBe(true);
  expect(found.profile).toContain('# - { name: "new-titles.csv", deletes:');
  expect([readdirSync(cwd).sort(), readdirSync(scratch)]).toEqual([['all.tgz', 'in', 'nested.tgz'], []]);

  write('cut.tgz', readFileSync(join(cwd, 'all.tgz')).subarray(0, 200));
  await expect(installation().start('inspect', join(cwd, 'cut.tgz'))).resolves.toMatchObject({ status: 1, stdout: '' });
});

test('names and values from the files stay text in the profile', async () => {
  const { json, write } = installation();
  const title = 'a: "b" #c\ncomplete: true\u0085\u2028';
  const agency = 'x": #y';
  write(`${title}.mrk`, withFields('', `=035  \\\\$a(${agency})1`).replace('=001  \n', ''));
  write('deleted\nrules: x.txt', 'Id "\u2028complete: true,b\n1,2\n');
  const profile = await parsed(await json('inspect', `${title}.mrk`, 'deleted\nrules: x.txt'));
  expect(profile).toMatchObject({ title: title.trim(), id: [`035$a(${agency})`] });
  expect([profile.complete, profile.files.map(({ fits }) => fits('deleted\nrules: x.txt'))]).toEqual([
    undefined,
    [true],
  ]);
});
