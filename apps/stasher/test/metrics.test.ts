import { silentLogger } from '@accession/logger';
import { Monitor } from '@accession/service';
import { temporaryFolder } from '@accession/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { measureStash, openBuckets } from '../src/index.ts';

test('the last stashed day has no age before there is one, and then ages from its end', async () => {
  onTestFinished(() => void vi.useRealTimers());
  const buckets = await openBuckets({ ACCESSION_DATA: temporaryFolder() }, { log: silentLogger });
  const monitor = new Monitor();
  measureStash(monitor, buckets);
  const ageAt = async (moment) => {
    vi.setSystemTime(moment);
    return /^accession_last_stashed_day_age_seconds (.*)/m.exec((await monitor.metrics()).body)?.[1];
  };
  expect(await ageAt('2016-04-21T12:00Z')).toBeUndefined();

  const days = ['2016-04-20', '2016-04-21'].map((day) => ({ day, 'total-events': 0, sources: [] }));
  await buckets.query.write('index.json', JSON.stringify({ days }));
  expect([await ageAt('2016-04-21T12:00Z'), await ageAt('2016-04-22T06:00Z')]).toEqual(['0', String(6 * 3600)]);
});
