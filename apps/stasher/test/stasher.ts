import { runApp, startLagotto, temporaryFolder } from '@accession/testing';
import { expect, onTestFinished } from 'vitest';

export const daysAgo = (count) => new Date(Date.now() - count * 86_400_000).toISOString().slice(0, 10);

/** Final and within Lagotto's seven days, at whatever time the tests run. */
export const DAY = daysAgo(3);
export const ON_DAY = ['--from', DAY, '--until', DAY];

/** A data folder, a Lagotto that holds these deposits, and ways to run the built stasher on them. */
export async function newStasher(deposits, { perPage = 1000, env = {} } = {}) {
  const lagotto = await startLagotto(deposits, perPage);
  onTestFinished(() => lagotto.close());
  const data = temporaryFolder();
  const start = (...args) =>
    runApp('stasher', [...args, '--data', data], { env: { LAGOTTO_INSTANCE_URL: lagotto.url, ...env } });
  const run = async (...args) => {
    const result = await start(...args);
    expect(result.status, result.stderr).toBe(0);
    return result;
  };
  return { lagotto, data, start, run };
}
