import { once } from 'node:events';
import { mkdirSync, utimesSync, watch as watchFolder, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { temporaryFolder } from '@accession/testing';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { FolderWatch } from '../src/index.ts';

afterEach(() => vi.restoreAllMocks());

/** 500 folders that have been listed, under a clock that stands still. */
function watching() {
  const root = temporaryFolder();
  const folders = Array.from({ length: 500 }, (_, number) => join(root, String(number)));
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  const watch = new FolderWatch();
  onTestFinished(() => watch.close());
  const look = () => {
    const isDue = watch.isDue();
    if (isDue) for (const folder of folders) watch.note(folder);
    return isDue;
  };
  for (const folder of folders) {
    mkdirSync(folder);
    utimesSync(folder, 0, 0);
  }
  expect(look()).toBe(true);
  return { folders, look, clock };
}

test('folders that stay as they are get one more look soon, and then one after minutes', () => {
  const { look, clock } = watching();
  const looksAt = [1000, 3000, 4000, 152_000, 153_000].filter((ms) => clock.mockReturnValue(ms) && look());
  expect(looksAt).toEqual([3000, 153_000]);
});

test('a new file makes a look due at the next question', async () => {
  const { folders, look } = watching();
  // The system tells all watchers of a folder in the same turn of the event loop.
  const ours = watchFolder(folders[0]);
  onTestFinished(() => ours.close());
  writeFileSync(join(folders[0], 'a.mrc'), '');
  await once(ours, 'change');
  await setImmediate();
  expect(look()).toBe(true);
});

test('where no event comes, as on a network share, the times show a new file within a few questions', () => {
  const { folders, look } = watching();
  // The event loop does not turn, so no event can arrive.
  writeFileSync(join(folders[0], 'a.mrc'), '');
  expect([look(), look(), look()]).toContain(true);
});
