import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { silentLogger } from '@accession/logger';
import { eventually } from '@accession/testing';
import { FetchedDeliveries } from '@accession/uploads';
import { expect, test } from 'vitest';
import { watchFetched, watchInbox } from '../../src/index.ts';
import { marc, openStores } from '../queueing/stores.ts';

test('among many resting sources, a new folder, a new file and a fetched delivery are all taken', async () => {
  const { jobs, queue, settings } = await openStores();
  const [adapters, data] = [{ jobs, queue, log: silentLogger }, settings.ACCESSION_DATA];
  const put = (folder, name) => {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, name), marc([name, 'A book']));
  };
  for (let number = 0; number < 50; number++) {
    put(join(data, 'inbox', `s${number}`), 'old.mrc.done');
    mkdirSync(new FetchedDeliveries(data, `s${number}`).folder, { recursive: true });
  }
  put(join(data, 'inbox', 's1'), 'first.mrc');
  const stop = new AbortController();
  const watching = [watchInbox, watchFetched].map((watch) =>
    watch(adapters, { ...settings, WATCH_SETTLE_SECONDS: 1 }, { signal: stop.signal }),
  );
  const sourcesOnceThereAre = (count) =>
    eventually(async () => (await jobs.sources()).length === count && (await jobs.sources()).sort());
  try {
    await sourcesOnceThereAre(1);
    put(join(data, 'inbox', 's2'), 'a.mrc');
    put(join(data, 'inbox', 'new'), 'a.mrc');
    const fetched = new FetchedDeliveries(data, 's3');
    put(join(fetched.folder, 'draft', 'files'), 'a');
    const contents = { files: ['a'], isPartial: false, again: false, allow: [], newFacts: { waits: true } };
    // The delivery stays pending until the other two are taken.
    await fetched.add(join(fetched.folder, 'draft'), contents, { set: () => sourcesOnceThereAre(3) });
    expect(await sourcesOnceThereAre(4)).toEqual(['new', 's1', 's2', 's3']);
  } finally {
    stop.abort();
    await Promise.all(watching);
  }
});
