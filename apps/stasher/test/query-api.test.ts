import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasTool, sampleDeposits } from '@accession/testing';
import { expect, test } from 'vitest';
import { readJson, textsIn, viewsOf, writtenBy } from './files.ts';
import { DAY, daysAgo, newStasher, ON_DAY } from './stasher.ts';

const BEFORE = daysAgo(4);
const BOTH_DAYS = ['--from', BEFORE, '--until', DAY];
const twoDays = () => newStasher({ [BEFORE]: sampleDeposits(BEFORE, 9, 4), [DAY]: sampleDeposits(DAY, 9, 4) });

test.skipIf(!hasTool('jq'))('the four views of a day too large to hold are what jq selects', async () => {
  const deposits = sampleDeposits(DAY, 12_000, 20).map((deposit, index) => ({
    ...deposit,
    source_id: `s${index % 3}`,
  }));
  const { data, run } = await newStasher({ [DAY]: deposits });
  await run('daily', ...ON_DAY);
  const filter = `[.[] | "works/\\(.obj_id[15:] | ascii_downcase)/" as $work | "sources/\\(.source_id)/" as $source
    | {id, view: ("", $source, $work, $work + $source)}] | group_by(.view) | map({(.[0].view): map(.id)}) | add`;
  const expected = execFileSync('jq', ['-c', filter], { input: JSON.stringify(deposits), maxBuffer: 2 ** 24 });
  expect(viewsOf(data, DAY)).toEqual(JSON.parse(expected));
});

test('an event has its defaults, and describes only what is no DOI', async () => {
  const described = { source_id: 's', state: 'done', subj: { title: 'A' }, obj: { title: 'B' } };
  const deposits = [
    { id: 'a', subj_id: 'doi:10.1/A', obj_id: 'https://example.org/B', ...described },
    { id: 'b', subj_id: 'https://example.org/A', obj_id: '10.1/B', message_action: 'delete', total: 0, ...described },
    { id: 'c', source_id: 's' },
    { id: 'd', obj_id: '10.1/b' },
  ];
  const { data, run } = await newStasher({ [DAY]: deposits }, { env: { URL_BASE: 'https://example.org/api/' } });
  await run('daily', ...ON_DAY);
  expect(readJson(data, `query/collected/${DAY}/sources/s/events.json`)).toEqual({
    'message-type': 'event-list',
    'total-events': 3,
    events: [
      {
        id: 'a',
        message_action: 'add',
        subj_id: 'https://doi.org/10.1/a',
        obj_id: 'https://example.org/B',
        source_id: 's',
        total: 1,
        obj: { title: 'B' },
      },
      {
        id: 'b',
        message_action: 'delete',
        subj_id: 'https://example.org/A',
        obj_id: 'https://doi.org/10.1/b',
        source_id: 's',
        total: 0,
        subj: { title: 'A' },
      },
      { id: 'c', message_action: 'add', source_id: 's', total: 1 },
    ],
    previous: `https://example.org/api/collected/${BEFORE}/sources/s/events.json`,
    next: `https://example.org/api/collected/${daysAgo(2)}/sources/s/events.json`,
  });
  expect(viewsOf(data, DAY)).toEqual({
    '': ['a', 'b', 'c', 'd'],
    'sources/s/': ['a', 'b', 'c'],
    'works/10.1/b/': ['b', 'd'],
    'works/10.1/b/sources/s/': ['b'],
  });
});

test('a second run writes nothing, and removing a marker redoes just its day', async () => {
  const { data, lagotto, run } = await twoDays();
  const daily = () => writtenBy(data, () => run('daily', ...BOTH_DAYS));
  const views = (await daily()).filter((name) => name.startsWith(`query/collected/${DAY}`));
  expect(await daily()).toEqual([]);

  rmSync(join(data, `query/collected/${DAY}/events.json`));
  expect(await daily()).toEqual([...views, 'query/index.json']);
  expect(lagotto.requests).toHaveLength(2);

  rmSync(join(data, `archive/collected/${DAY}/deposits.json`));
  expect(await daily()).toEqual([`archive/collected/${DAY}/deposits.json`, ...views, 'query/index.json']);
  expect(lagotto.requests).toHaveLength(3);
});

test('the API and its index are rebuilt with the same bytes, from the archive alone', async () => {
  const { data, run } = await twoDays();
  await run('daily', ...BOTH_DAYS);
  const query = join(data, 'query');
  const built = textsIn(query);
  rmSync(query, { recursive: true });
  await run('historical-load-query-api', '-DLAGOTTO_INSTANCE_URL=');
  expect(textsIn(query)).toEqual(built);

  writeFileSync(join(query, 'index.json'), '{"days');
  await run('daily-load-query-api', ...ON_DAY);
  expect(textsIn(query)).toEqual(built);
});

test('an excluded source is archived, and a rebuild removes its views', async () => {
  const { data, run } = await twoDays();
  await run('daily', ...ON_DAY);
  rmSync(join(data, `archive/collected/${DAY}/deposits.json`));
  await run('daily', ...ON_DAY, '-DEXCLUDE_SOURCES=wikipedia, newsfeed');
  const ids = [`${DAY}-2`, `${DAY}-6`];
  const views = ['', 'sources/datacite/', 'works/10.5555/work.2/', 'works/10.5555/work.2/sources/datacite/'];
  expect(viewsOf(data, DAY)).toEqual(Object.fromEntries(views.map((view) => [view, ids])));
  expect(readJson(data, 'query/index.json').days[0].sources).toMatchObject([
    { source_id: 'datacite', 'total-events': 2 },
  ]);
  expect(readJson(data, `archive/collected/${DAY}/deposits.json`).deposits).toHaveLength(9);
});

test("a rebuild leaves a user's own files in the day's folder", async () => {
  const { data, run } = await twoDays();
  const own = join(data, `query/collected/${DAY}/backup`);
  mkdirSync(own, { recursive: true });
  writeFileSync(join(own, 'events.json'), '{}');
  await run('daily', ...ON_DAY);
  expect(textsIn(own)).toEqual({ 'events.json': '{}' });
});

test('days that another stasher wrote are read, kept and indexed', async () => {
  const { data, run } = await newStasher({});
  const put = (folder, name, value) => {
    mkdirSync(join(data, folder), { recursive: true });
    writeFileSync(join(data, folder, name), JSON.stringify(value, null, 2));
  };
  put(`archive/collected/${DAY}`, 'deposits.json', { deposits: sampleDeposits(DAY, 2, 1), meta: { total: 2 } });
  put('query/collected/2016-04-21', 'events.json', { events: [{ id: 'a', source_id: 'old' }], 'total-events': 1 });
  await run('daily', ...ON_DAY);
  expect(readJson(data, 'query/index.json').days).toMatchObject([
    { day: '2016-04-21', 'total-events': 1, sources: [{ source_id: 'old', 'total-events': 1 }] },
    { day: DAY, 'total-events': 2 },
  ]);
});

test('a missing or damaged archive is named, and gives no API', async () => {
  const { data, run, start } = await twoDays();
  const load = () => start('daily-load-query-api', ...ON_DAY);
  expect(await load()).toMatchObject({ status: 1, stderr: expect.stringContaining(`does not hold ${DAY}`) });

  await run('daily-archive', ...ON_DAY);
  const path = join(data, `archive/collected/${DAY}/deposits.json`);
  writeFileSync(path, readFileSync(path).subarray(0, 2000));
  expect(await load()).toMatchObject({ status: 1, stderr: expect.stringContaining(`${path} is damaged`) });
  expect(viewsOf(data, DAY)).toEqual({});
});
