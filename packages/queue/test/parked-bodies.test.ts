import { randomBytes } from 'node:crypto';
import { openScratchFile } from '@accession/disk';
import { temporaryFolder } from '@accession/testing';
import { expect, test } from 'vitest';
import { ParkedBodies } from '../src/rabbitmq/parked-bodies.ts';

test('bodies come back whole, and a file that is never empty still does not grow', async () => {
  const file = await openScratchFile(temporaryFolder());
  const disk = new ParkedBodies(file);
  const parked = [];
  for (let turn = 0; turn < 200; turn++) {
    const body = randomBytes([0, 1, 32_768, 32_769, 100_000][turn % 5]);
    if (parked.push({ body, blocks: disk.park(body) }) < 5) continue;
    const oldest = parked.shift();
    expect(oldest.body.equals(disk.fetch(oldest.blocks, oldest.body.length))).toBe(true);
  }
  expect((await file.stat()).size).toBeLessThan(300_000);
  await disk.close();
});
