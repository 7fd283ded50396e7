import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sampleDeposits } from '@accession/testing';
import { expect, test } from 'vitest';
import { readJson, textsIn } from './files.ts';
import { DAY, daysAgo, newStasher, ON_DAY } from './stasher.ts';

const DEPOSITS = sampleDeposits(DAY, 95, 5);
const tenPages = (env = {}) => newStasher({ [DAY]: [...DEPOSITS] }, { perPage: 10, env });
const archiveOf = (data, day = DAY) => readJson(data, `archive/collected/${day}/deposits.json`);
const idsOf = (deposits) => deposits.map(({ id }) => id).sort();

test('every page is archived as it came, whatever its timestamps say', async () => {
  const deposits = sampleDeposits('2001-01-01', 2001, 5);
  const { data, run } = await newStasher({ [DAY]: deposits, [daysAgo(2)]: DEPOSITS });
  await run('daily-archive', ...ON_DAY);
  expect(archiveOf(data)).toEqual({
    meta: {
      status: 'ok',
      'message-type': 'deposit-list',
      'message-version': '7',
      total: 2001,
      'total-pages': 1,
      page: 1,
    },
    deposits,
  });
  expect(textsIn(join(data, 'query'))).toEqual({});
});

test('a number too large for JavaScript is archived with all its digits', async () => {
  const { data, lagotto, run } = await newStasher({});
  lagotto.beforePage = () => ({
    body: '{"deposits":[{\n "id":1234567890123456789}],"meta":{"total":1,"total_pages":1}}',
  });
  await run('daily-archive', ...ON_DAY);
  expect(Object.values(textsIn(join(data, 'archive/collected')))[0]).toContain('{"id":1234567890123456789}');
});

test('a page that fails in any way is asked for again', async () => {
  const { data, lagotto, run } = await tenPages({ LAGOTTO_TIMEOUT_SECONDS: '1' });
  const faults = { 2: 429, 3: 'cut', 4: 'silence', 5: { body: '<html>Back soon</html>' }, 7: 503 };
  lagotto.beforePage = ({ page, attempt }) => (attempt <= (page === 7 ? 3 : 1) ? faults[page] : undefined);
  await run('daily-archive', ...ON_DAY);
  expect(archiveOf(data).deposits).toEqual(DEPOSITS);
});

test('a page that keeps failing costs its day, and the next day is still stashed', async () => {
  const { data, lagotto, start } = await tenPages({ LAGOTTO_RETRY_SECONDS: '0' });
  lagotto.beforePage = ({ page }) => (page === 7 ? 500 : undefined);
  const { status, stderr } = await start('daily', '--from', DAY, '--days', '2');
  expect(status).toBe(1);
  expect(stderr).toContain(`page 7 of ${DAY}: it answered 500`);
  expect(Object.keys(textsIn(data)).filter((name) => name.includes(DAY))).toEqual([]);
  expect(readJson(data, 'query/index.json').days.map(({ day }) => day)).toEqual([daysAgo(2)]);
});

test('a refusal is not asked for again, and its message hides the password', async () => {
  const { lagotto, start } = await tenPages();
  lagotto.beforePage = () => 401;
  const url = lagotto.url.replace('//', '//reader:s%40fe@');
  const { status, stderr } = await start('historical-archive', `-DLAGOTTO_INSTANCE_URL=${url}/`);
  expect(status).toBe(1);
  expect(stderr).toContain('it answered 401');
  expect(stderr).not.toMatch(/s(%40|@)fe/);
  expect(lagotto.requests.map(({ authorization }) => authorization)).toEqual([`Basic ${btoa('reader:s@fe')}`]);
});

test('when a change makes pages repeat one deposit and miss another, a second walk finds it', async () => {
  const { data, lagotto, run } = await tenPages();
  const order = lagotto.deposits.get(DAY);
  lagotto.beforePage = ({ page, attempt }) => void (page === 4 && attempt === 1 && order.push(order.shift()));
  await run('daily-archive', ...ON_DAY);
  expect(idsOf(archiveOf(data).deposits)).toEqual(idsOf(DEPOSITS));
});

test('a deposit that is deleted during the walk does not stand in for the one that it hides', async () => {
  const { data, lagotto, run } = await tenPages();
  lagotto.beforePage = ({ page, attempt }) => void (page === 4 && attempt === 1 && lagotto.deposits.get(DAY).shift());
  await run('daily-archive', ...ON_DAY);
  expect(idsOf(archiveOf(data).deposits)).toEqual(idsOf(DEPOSITS));
});

test('a day that stays short is not archived', async () => {
  const { data, lagotto, start } = await tenPages();
  lagotto.deposits.get(DAY)[50] = DEPOSITS[0];
  const { status, stderr } = await start('daily', ...ON_DAY);
  expect(status).toBe(1);
  expect(stderr).toContain('Lagotto states 95 deposits, and gave 94');
  expect(textsIn(data)).toEqual({});
});

test('a day older than seven may be incomplete, and is left out if empty', async () => {
  const { data, run } = await newStasher({ [daysAgo(10)]: DEPOSITS });
  await run('historical-archive', '--from', daysAgo(11), '--until', DAY);
  expect(archiveOf(data, daysAgo(10)).meta['may-be-incomplete']).toBe(true);
  expect(() => archiveOf(data, daysAgo(11))).toThrow('ENOENT');
  expect(archiveOf(data)).toMatchObject({ deposits: [] });
  expect(archiveOf(data).meta).not.toHaveProperty('may-be-incomplete');
});

test('completing an old partial day keeps the deposits that Lagotto has deleted since', async () => {
  const day = daysAgo(10);
  const { data, run } = await newStasher({ [day]: DEPOSITS.slice(50) });
  mkdirSync(join(data, 'archive/collected', day), { recursive: true });
  const partial = { meta: { total: 60, partial: true }, deposits: DEPOSITS.slice(0, 60) };
  writeFileSync(join(data, 'archive/collected', day, 'deposits.json'), JSON.stringify(partial));
  await run('daily-archive', '--until', daysAgo(9));
  expect(idsOf(archiveOf(data, day).deposits)).toEqual(idsOf(DEPOSITS));
  expect(archiveOf(data, day).meta).not.toHaveProperty('partial');
});
