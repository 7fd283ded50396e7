import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { prune } from '../../history/src/index.ts';
import { library, marc, withMethods } from './library.ts';

const ISBN = '020 $a9780306406157';
const tides = (id, ...lines) => marc(id, '245 $aTides', ...lines);

/** Record 1 has changed its subject, and record 2 has gone. */
async function withHistory() {
  const held = await library();
  await held.load([tides('1', '650 $aMoon'), tides('2'), tides('3')]);
  expect(await held.find('tides')).toEqual(['1', '2', '3']);
  await held.load([tides('1', '650 $aSun'), tides('2', 'LDR dam')]);
  const expectCurrent = async (search = held.search) => {
    const found = [];
    for (const text of ['tides', 'moon', 'sun', '2']) found.push(await held.find(text, search));
    expect(found).toEqual([['3', '1'], [], ['1'], []]);
  };
  return { ...held, expectCurrent };
}

test('updates and deletions are followed, and a dry run is not', async () => {
  const { load, search, expectCurrent } = await withHistory();
  await load([tides('4')], { dryRun: true });
  expect(await search.behind()).toBe(2);
  await expectCurrent();
  expect(await search.behind()).toBe(0);
});

test('an index that is removed while it is open is made again from a pruned ledger', async () => {
  const { jobs, folder, loseIndex, expectCurrent } = await withHistory();
  const pruned = await prune(jobs, { before: new Date(Date.now() + 60_000), scratch: join(folder, '..', 'scratch') });
  expect(pruned.jobs).toHaveLength(2);
  loseIndex();
  await expectCurrent();
});

test('the catalogue gives the texts that format 1 has pruned', async () => {
  const { jobs, loseIndex, expectCurrent } = await withHistory();
  for (const { id } of await jobs.list()) await jobs.ledger.dropVersions(id, () => false);
  loseIndex();
  await expectCurrent();
});

test('a damaged index is made again', async () => {
  const { search, start, folder, expectCurrent } = await withHistory();
  await search.close();
  writeFileSync(join(folder, 'index.sqlite'), 'not a database'.repeat(100));
  await expectCurrent(start());
});

test.each([
  ['another job store', (other) => other],
  ['the same one, restored and gone on', (other, { identity }) => ({ ...other, identity, feed: other.feed })],
])('the index of %s is not used', async (_, replaced) => {
  const [{ jobs, start, find }, other] = [await withHistory(), await library()];
  await other.load(['7', '8', '9', '10'].map((id) => tides(id)));
  expect(await find('tides', start({ jobs: replaced(other.jobs, jobs) }))).toEqual(['7', '8', '9', '10']);
});

test('of two that catch up at once, the slower one takes nothing back', async () => {
  const { jobs, start, load, find, search } = await withHistory();
  let isOvertaken = false;
  async function* read(range) {
    if (range.withTexts && !isOvertaken) {
      isOvertaken = true;
      await load([tides('1', 'LDR dam')]);
      await search.catchUp();
    }
    yield* jobs.feed.read(range);
  }
  const slower = start({ jobs: withMethods(jobs, { feed: withMethods(jobs.feed, { read }) }) });
  expect(await find('tides', slower)).toEqual(['3']);
  expect(isOvertaken).toBe(true);
});

test('duplicates come and go with their records, and a record knows the others of its title', async () => {
  const { load, duplicates, search } = await library();
  const DOI = '024 $a10.1000/abc$2doi';
  await load([tides('1', ISBN), marc('2', '245 $aChemistry', ISBN)], { source: 'a' });
  await load([tides('1', DOI), tides('2', '020 $z9780306406157', '776 $z9780306406157')], { source: 'b' });
  expect(await duplicates()).toEqual([]);

  await load([tides('5', '020 $a0306406152', DOI)], { source: 'c' });
  expect(await duplicates()).toEqual([['a 1', 'b 1', 'c 5']]);
  const others = await search.sameTitleAs({ source: 'a', format: 'marc', id: '1' });
  expect(others.map(({ source }) => source)).toEqual(['b', 'c']);

  await load([tides('5', 'LDR dam')], { source: 'c' });
  expect(await duplicates()).toEqual([]);
});
