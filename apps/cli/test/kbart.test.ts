import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { installation } from './accession.ts';
import { outcomesOf, PLACES, titlesIn } from './deliveries.ts';
import { withProfile } from './with-profile.ts';

const HEADER = 'publication_title|online_identifier|date_first_issue_online|title_url|title_id';
const list = (...rows) => `${[HEADER, ...rows].join('\n').replaceAll('|', '\t')}\n`;
const linksIn = ({ xml }) => [...xml.matchAll(/code="u">http:\/\/x\/([^<]*)/g)].map(([, link]) => link).sort();

const JOURNALS = [
  'Tides|1234-5679|2005|http://x/late|t',
  'Dunes|2049-3630|2000|http://x/dunes|d',
  'Tides|1234-5679|1990|http://x/early|t',
  'Sand Hills|0378-5955|1950|http://x/hills|d',
];

for (const { place, isThere, install } of PLACES) {
  test.runIf(isThere)(`rows are gathered by title, in any order, and rejects come back as rows, ${place}`, async () => {
    const accession = withProfile(await install(), 'complete: true\nchecks:\n  - require: 856$u');
    const { run, write } = accession;
    const rows = JOURNALS.map((row) => row.replace('http://x/hills', ''));
    const first = await run(write('a.txt', list(...rows)));
    expect(await outcomesOf(accession, first)).toEqual([
      'created t',
      'created d~2049-3630',
      'skipped t',
      'rejected d~0378-5955',
    ]);
    expect(readFileSync(first.rejects, 'utf8')).toBe(list('Sand Hills|0378-5955|1950||d~0378-5955'));

    writeFileSync(first.rejects, list('Sand Hills|0378-5955|1950|http://x/hills|d~0378-5955'));
    expect(linksIn((await run(first.rejects)).dumps)).toEqual(['dunes', 'early', 'hills', 'late']);
    expect((await run(write('b.txt', list(...JOURNALS.toReversed())))).counts).toMatchObject({ read: 4, skipped: 4 });
  });
}

test('ordinary changes are updates, another work is a conflict, and --complete deletes what has gone', async () => {
  const accession = installation();
  const { run, write } = accession;
  const row = (id, title, isbn = id, link = id) => `${title}|978000000${isbn}000||http://x/${link}|${id}`;
  await run(
    write('a.txt', list(...['Tids', 'Dunes', 'Reefs', 'Cliffs', 'Bays'].map((title, at) => row(at + 1, title)))),
  );
  const next = list(
    row(1, 'Tides and Currents'),
    row(2, 'Dunes', 7),
    row(3, 'Reefs', 3, 'new'),
    row(4, 'Algebra', 8),
    row(6, 'Capes'),
  );
  expect(await outcomesOf(accession, await run(write('b.txt', next), '--complete'))).toEqual([
    ...['updated 1', 'updated 2', 'updated 3'],
    ...['rejected 4', 'created 6', 'deleted 5'],
  ]);
});

test('the rows of a title are rejected together, under one header, and load together once mended', async () => {
  const { run, write } = installation();
  const rows = JOURNALS.map((row) => row.replace('Tides|1234-5679|1990', '|1234-5679|1990'));
  const { counts, rejects } = await run(write('a.txt', list(...rows)));
  expect([counts.created, readFileSync(rejects, 'utf8')]).toEqual([2, list(rows[0], rows[2])]);
  writeFileSync(rejects, list(JOURNALS[0], JOURNALS[2]));
  const { dumps } = await run(rejects);
  expect([titlesIn(dumps), linksIn(dumps).length]).toEqual([['Dunes', 'Sand Hills', 'Tides'], 4]);
});

test.each([
  ['an ISSN', '2049-3630'],
  ['no number', ''],
])('a title with %s keeps its record when it is the last one left under its title_id', async (_, number) => {
  const { run, write } = installation();
  const dunes = `Dunes|${number}|1990|http://x/dunes|d`;
  await run(write('a.txt', list(dunes, 'Sand Hills|0378-5955|1950|http://x/hills|d')));
  const { counts, dumps } = await run(write('b.txt', list(dunes)));
  expect([counts.updated, titlesIn(dumps)]).toEqual([1, ['Dunes', 'Sand Hills']]);
});
