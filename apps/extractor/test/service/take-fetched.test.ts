import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasDeadReader } from '@accession/jobs';
import { silentLogger } from '@accession/logger';
import { FetchedDeliveries } from '@accession/uploads';
import { expect, test } from 'vitest';
import { takeFetched, takeOverJob } from '../../src/index.ts';
import { marc, openStores } from '../queueing/stores.ts';

test.each([
  ['is as it was', 'complete: true'],
  ['has become wrong', 'complete: perhaps'],
])('a fetched job whose reader died is taken over with all its files, where the profile %s', async (_, profile) => {
  const { jobs, queue, settings, itemsOf } = await openStores();
  const [adapters, data] = [{ jobs, queue, log: silentLogger }, settings.ACCESSION_DATA];
  const deliveries = new FetchedDeliveries(data, 'vendor');
  const [draft, profiles] = [join(deliveries.folder, 'draft'), join(data, 'config/sources')];
  for (const folder of [join(draft, 'files'), profiles]) mkdirSync(folder, { recursive: true });
  writeFileSync(join(profiles, 'vendor.yaml'), 'complete: true');
  for (const id of ['a', 'b']) writeFileSync(join(draft, 'files', id), marc([id, `Book ${id}`]));
  const contents = { files: ['a', 'b'], isPartial: false, again: false, allow: [], newFacts: {} };
  const id = await deliveries.add(draft, contents, jobs.facts);

  const death = new AbortController();
  const options = { signal: death.signal, onProgress: () => death.abort() };
  await expect(takeFetched(adapters, settings, (await deliveries.waiting())[0], options)).rejects.toThrow();
  expect(await hasDeadReader(jobs, await jobs.get(id))).toBe(true);

  writeFileSync(join(profiles, 'vendor.yaml'), profile);
  await takeOverJob(adapters, settings, await jobs.get(id), new AbortController().signal);
  const all = await jobs.list({});
  expect(all).toMatchObject([{ id, total: 2, origin: { complete: true } }]);
  expect((await itemsOf(all[0])).map(({ record }) => record.id)).toEqual(['a', 'b']);
  expect(await deliveries.waiting()).toEqual([]);
});
