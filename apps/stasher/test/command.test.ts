import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, runApp, sampleDeposits, temporaryFolder } from '@accession/testing';
import { expect, test } from 'vitest';
import { readJson, viewsOf } from './files.ts';
import { DAY, daysAgo, newStasher, ON_DAY } from './stasher.ts';

function withProfile(edn, args, env = {}) {
  const cwd = temporaryFolder();
  mkdirSync(join(cwd, 'config/prod'), { recursive: true });
  writeFileSync(join(cwd, 'config/prod/config.edn'), edn);
  return runApp('stasher', ['--profile', 'prod', ...args], { cwd, env });
}

test('daily stashes yesterday, and says so', async () => {
  const { data, run } = await newStasher({});
  const before = daysAgo(1);
  const { stdout, stderr } = await run('daily');
  const [{ day }] = readJson(data, 'query/index.json').days;
  expect([before, daysAgo(1)]).toContain(day);
  expect(viewsOf(data, day)).toEqual({ '': [] });
  expect(stdout).toContain(`0 deposits archived in ${join(data, 'archive')}`);
  expect(stderr).toBe('');
});

test('config.edn gives the settings that the environment does not', async () => {
  const { data, lagotto } = await newStasher({ [DAY]: sampleDeposits(DAY, 3, 3) });
  const edn = `\ufeff; Production\r\n{:lagotto-instance-url "${lagotto.url}",\r\n :url-base "https://example.org/edn"
    :exclude-sources #{"wikipedia" :newsfeed} :lagotto-retry-seconds 5 :query-s3-bucket nil} ; the end`;
  const result = await withProfile(edn, ['daily', ...ON_DAY, '--data', data], { URL_BASE: 'https://example.org/env' });
  expect(result).toMatchObject({ status: 0 });
  expect(readJson(data, 'query/index.json').days).toMatchObject([
    { url: `https://example.org/env/collected/${DAY}/events.json`, sources: [{ source_id: 'datacite' }] },
  ]);
});

test('keys of config.edn that are no settings give a warning, whatever they hold', async () => {
  const { data, lagotto } = await newStasher({ [DAY]: sampleDeposits(DAY, 1, 1) });
  const edn = `{:db {:password "hush" :pools [{:size 1}]} :since #inst "2016-04-21T00:00:00Z" :token #env hush
    :lagotto-instance-url "${lagotto.url}"}`;
  const { status, stdout, stderr } = await withProfile(edn, ['daily', ...ON_DAY, '--data', data]);
  expect([status, stdout]).toEqual([0, expect.stringContaining('1 event published')]);
  expect(stderr.match(/:\w+(?= in config.prod.config.edn is no setting)/g)).toEqual([':db', ':since', ':token']);
  expect(stderr).not.toContain('hush');
});

test.each([
  ['{:s3-secret-access-key "hush', ['daily'], 'is not one whole EDN map'],
  [Buffer.from('{:exclude-sources "café"}', 'latin1'), ['daily'], 'is not in UTF-8'],
  ['{:url-base {:a "hush"}}', ['daily'], ':url-base in config/prod/config.edn is nested'],
  ['{:stash-cron-pattern "0 25 * * *"}', ['schedule'], 'STASH_CRON_PATTERN is "0 25 * * *"'],
  ['{}', ['daily', '--profile', 'dev'], 'config/dev/config.edn, which cannot be read'],
  ['{}', ['daily', '--from', '2016-02-30'], 'like 2016-04-21'],
  ['{}', ['weekly'], "unknown command 'weekly'"],
])('%s with %j is a wrong call', async (edn, args, message) => {
  const { status, stderr } = await withProfile(edn, args);
  expect(status).toBe(2);
  expect(stderr).toContain(message);
  expect(stderr).not.toContain('hush');
});

test('schedule catches up on missed days, outlives a failed run, and ends on SIGTERM', async () => {
  const env = { STASH_CRON_PATTERN: '* * * * * *', LAGOTTO_RETRY_SECONDS: '0' };
  const { data, lagotto, run, start } = await newStasher({ [DAY]: sampleDeposits(DAY, 1, 1) }, { env });
  await run('daily', '--until', daysAgo(5));
  lagotto.beforePage = ({ day, attempt }) => (day === DAY && attempt <= 2 ? 503 : undefined);

  const schedule = start('schedule');
  const days = await eventually(() => {
    const { days } = readJson(data, 'query/index.json');
    return days.length >= 5 && days;
  });
  expect(days.slice(0, 5).map((day) => day['total-events'])).toEqual([0, 0, 1, 0, 0]);
  expect(await schedule.kill('SIGTERM')).toMatchObject({ status: 0, stderr: expect.stringContaining('answered 503') });
});
