import { silentLogger } from '@accession/logger';
import { expect, test } from 'vitest';
import { OnDemand } from '../src/index.ts';

test('however often work is asked for while it runs, one more run follows', async () => {
  let runs = 0;
  const work = new OnDemand('work', { log: silentLogger, signal: new AbortController().signal }, async () => {
    if (++runs === 1) for (let times = 0; times < 5; times++) work.ask();
  });
  work.ask();
  await work.idle();
  await work.idle();
  expect(runs).toBe(2);
});
