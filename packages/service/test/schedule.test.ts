import { afterEach, expect, test, vi } from 'vitest';
import { cronPattern, runOnSchedule } from '../src/schedule.ts';
import { pause } from '../src/waiting.ts';

vi.mock('../src/waiting.ts');
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

/** The moments at which the work began, on a clock where every wait is `lateMs` too long. */
async function runs(pattern, from, until, { zone = 'UTC', workMs = 0, lateMs = 0 } = {}) {
  vi.stubEnv('TZ', 'Europe/Brussels');
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(from) });
  const stop = new AbortController();
  vi.mocked(pause).mockImplementation(async (ms) => {
    vi.setSystemTime(Date.now() + ms + lateMs);
    if (Date.now() > Date.parse(until)) stop.abort();
  });
  const began = [];
  const work = async () => {
    began.push(new Date().toISOString().slice(11, 19));
    vi.setSystemTime(Date.now() + workMs);
  };
  await runOnSchedule(cronPattern.parse(pattern), work, { zone, signal: stop.signal });
  return began;
}

test.each(['', '* * * *', '* * * * * * *', '61 * * * *', '0 0 30 2 *', 'daily'])('"%s" is no pattern', (text) => {
  expect(cronPattern.parse(text)).toBeUndefined();
});

test.each([
  ['0 0 13 * 5', [1, 8, 13, 15, 22, 29]],
  ['0 0 0 13 * *', [13]],
  ['0 0 * * fri', [1, 8, 15, 22, 29]],
])('"%s" matches these days of January 2027: %j', (text, expected) => {
  const pattern = cronPattern.parse(text);
  const days = Array.from({ length: 31 }, (_, index) => index + 1);
  expect(days.filter((day) => pattern.matches(new Date(Date.UTC(2027, 0, day))))).toEqual(expected);
});

test('a pattern is read in UTC or in local time', async () => {
  const span = ['2027-01-05T04:59Z', '2027-01-05T06:01Z'];
  expect(await runs('0 6 * * *', ...span)).toEqual(['06:00:00']);
  expect(await runs('0 6 * * *', ...span, { zone: 'local' })).toEqual(['05:00:00']);
});

test('a daily 02:30 runs as soon as the clocks have gone forward past it', async () => {
  expect(await runs('30 2 * * *', '2027-03-28T00:50Z', '2027-03-28T01:40Z', { zone: 'local' })).toEqual(['01:00:00']);
});

test('when the clocks go back, a daily 02:30 runs once and a half-hourly pattern goes on', async () => {
  const night = ['2027-10-31T00:20Z', '2027-10-31T01:40Z', { zone: 'local' }];
  expect(await runs('30 2 * * *', ...night)).toEqual(['00:30:00']);
  expect(await runs('*/30 * * * *', ...night)).toEqual(['00:30:00', '01:00:00', '01:30:00']);
});

test('a tick is not lost to a busy event loop', async () => {
  expect(await runs('0 6 * * *', '2027-01-05T05:59:55Z', '2027-01-05T06:05Z', { lateMs: 19_000 })).toEqual([
    '06:00:15',
  ]);
});

test('ticks that pass during the work give one more run after it', async () => {
  const began = await runs('*/10 * * * * *', '2027-01-05T06:00:01Z', '2027-01-05T06:01Z', { workMs: 35_000 });
  expect(began).toEqual(['06:00:10', '06:00:46']);
});
