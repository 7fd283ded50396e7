import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { book, EXAMPLES, fieldsOf, installation, triplesOf } from './accession.ts';
import { titlesIn } from './deliveries.ts';
import { withProfile } from './with-profile.ts';

const line = (property, value) => `<https://example.org/a> <https://example.org/${property}> ${value} .\n`;

test.each([
  ['properties', ['1835', 'new']],
  ['replace', ['new']],
  ['add', ['1835', 'new', 'old']],
])('merge: %s leaves %j', async (merge, expected) => {
  const { run, write } = withProfile(installation(), `merge: ${merge}`);
  const held = write('1.nt', line('title', '"old"') + line('year', '"1835"'));
  const { dumps } = await run(held, write('2.nt', line('title', '"new"')));
  const own = triplesOf(dumps.ttl).filter((triple) => triple.startsWith('<https://example.org/a>'));
  expect(own.map((triple) => triple.split('"')[1]).sort()).toEqual(expected);
});

test("the profile's encoding serves for MARC and KBART, and --encoding goes before it", async () => {
  const { run, write } = withProfile(installation(), 'encoding: windows-1251');
  const inCyrillic = (text) => Buffer.from(text.replace('????', '\xcc\xee\xf0\xe5'), 'latin1');
  const marc = (id) => write(`${id}.mrc`, inCyrillic(book(id, '????').toString('latin1')));
  await run(marc(1), write('list.txt', inCyrillic('publication_title\ttitle_id\n????\t2\n')));
  expect(titlesIn((await run(marc(3), '--encoding', 'latin1')).dumps)).toEqual(['Ìîðå', 'Море', 'Море']);
});

test('a value that its datatype forbids is loaded with a note, and needs no profile', async () => {
  const { start, write } = installation();
  const date = line('date', '"31/02/2024"^^<http://www.w3.org/2001/XMLSchema#date>');
  const { status, stdout } = await start('run', write('a.nt', date));
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(/1 created\n +note: 1 value is not one that its datatype/),
  ]);
});

test('the example profiles load their deliveries', async () => {
  const { run, data } = installation();
  cpSync(join(EXAMPLES, 'profiles', 'config'), join(data, 'config'), { recursive: true });
  const results = [];
  for (const source of ['ebooks', 'monthly', 'package'])
    results.push(await run(join(EXAMPLES, 'profiles', source), '--source', source));
  expect(results.map(({ status }) => status)).toEqual([0, 0, 0]);
  expect(titlesIn(results[2].dumps)).toEqual([
    'Currents of the north channel',
    'Journal of Mudflats',
    'Reading the tides',
    'Salt Marsh Birds',
    'Soundings of the outer bank',
  ]);
  const fields = fieldsOf(results[2].exports.find((path) => path.endsWith('.xml')));
  expect(fields).toContain('$u https://proxy.example.edu/login?url=https://ebooks.example.com/hb1 $z Online access');
  expect(fields).toContain('$a (CSP)000004711');
  expect(fields.match(/url=https:\/\/estuary/g)).toHaveLength(3);
  expect(fields).not.toMatch(/bisacsh|^938/m);
});
