import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { eventually, sampleDeposits } from '@accession/testing';
import { expect, test } from 'vitest';
import { textsIn } from './files.ts';
import { DAY, newStasher, ON_DAY } from './stasher.ts';

test('after kill -9 at each stage every file is whole, and the next run leaves just what an unbroken one does', async () => {
  const { data, lagotto, run, start } = await newStasher({ [DAY]: sampleDeposits(DAY, 1500, 150) });
  await run('daily', ...ON_DAY);
  const unbroken = textsIn(data);

  const has = (path) => existsSync(join(data, path));
  const stages = [
    () => lagotto.requests.length > 0,
    () => has('archive'),
    () => has(`archive/collected/${DAY}/deposits.json`),
    () => has('query') && readdirSync(join(data, 'query')).length > 20,
    () => has(`query/collected/${DAY}/works`),
    () => has(`query/collected/${DAY}/events.json`),
  ];
  for (const isReached of stages) {
    // A run may end before a late kill reaches it. That kill does not count.
    await eventually(async () => {
      for (const name of ['archive', 'query']) rmSync(join(data, name), { recursive: true, force: true });
      lagotto.requests.length = 0;
      const doomed = start('daily', ...ON_DAY);
      while (doomed.running() && !isReached()) await setImmediate();
      expect((await doomed.kill()).signal).toBe('SIGKILL');
    });
    const left = Object.entries(textsIn(data)).filter(([name]) => !name.endsWith('.part'));
    expect(unbroken).toMatchObject(Object.fromEntries(left));

    await run('daily', ...ON_DAY);
    expect(textsIn(data)).toEqual(unbroken);
  }
});
