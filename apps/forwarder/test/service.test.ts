import { Monitor } from '@accession/service';
import { eventually } from '@accession/testing';
import { expect, onTestFinished, test } from 'vitest';
import { forward, measureDestinations, readDestination, sendTo } from '../src/index.ts';
import { kohaSite } from './koha/koha-site.ts';
import { book, books, libraryWith } from './library.ts';

async function start() {
  const site = await kohaSite();
  const library = await libraryWith(site);
  const results = [];
  const stop = new AbortController();
  const onSent = (result) => void results.push(result);
  const running = forward({ ...library.adapters, onSent }, library.settings, stop.signal);
  onTestFinished(() => {
    stop.abort();
    return running;
  });
  const holds = (count) => eventually(async () => (await library.held()).length === count);
  return { ...library, site, results, holds, signal: stop.signal };
}

test('it follows jobs and files, and a destination that is down or wrong holds up no other', async () => {
  const { data, adapters, settings, jobs, load, send, write, configure, held, holds, results, signal } = await start();
  const other = await kohaSite();
  onTestFinished(other.close);
  write('secrets/other', other.koha.password);
  write('destinations/a "b".yaml', `${other.yaml.replace('secrets/koha', 'secrets/other')}sources: all`);
  write('destinations/wrong.yaml', 'type: none');
  await other.setDown(true);
  await send();
  await sendTo(adapters, settings, await readDestination(data, 'a "b"'), { signal });

  await load(books(3));
  await holds(3);
  await eventually(() => expect(results).toContainEqual(expect.objectContaining({ name: 'a "b"', behind: 3 })));
  expect(results.filter(({ name }) => name === 'wrong')).toMatchObject([{ error: expect.stringContaining('line 1') }]);
  const monitor = new Monitor();
  measureDestinations(monitor, jobs, data);
  const behind = async () => (await monitor.metrics()).body.match(/^accession_destination_behind.*/gm);
  await eventually(async () =>
    expect(await behind()).toEqual([
      'accession_destination_behind{destination="a \\"b\\""} 3',
      'accession_destination_behind{destination="there"} 0',
    ]),
  );

  await other.setDown(false);
  configure('sources: all\nrules: [{set: 245$a, to: Set, if: {001: 1}}]');
  await eventually(async () => (await held()).includes('shop.1 Set') && (await other.held()).length === 3);
});

test('a pause stops a send that is under way, with a receipt for each record sent', async () => {
  const { site, load, send, configure, held, holds, jobs, data } = await start();
  await send();
  site.koha.fault = ({ method }) => (method === 'POST' ? { delayMs: 200 } : undefined);
  await load(books(500));
  await eventually(async () => (await held()).length > 0);
  configure('sources: all\npaused: true');
  const { key } = await readDestination(data, 'there');
  await eventually(async () => !(await jobs.leases.isHeld(`destination ${key}`)));
  const { length } = await held();
  expect([length < 500, await jobs.receipts.count(key, 'stored')]).toEqual([true, length]);

  configure('sources: all\nrules: [{skip: enough, unless: {245$a: Last}}]');
  await send({ allowDeletions: true });
  await load([book(501, 'Last')]);
  await holds(1);
});
