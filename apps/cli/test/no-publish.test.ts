import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '@accession/testing';
import { expect, test } from 'vitest';
import { book, installation } from './accession.ts';
import { PLACES } from './deliveries.ts';
import { serving } from './serving.ts';

const dumpsIn = ({ data }) => (existsSync(join(data, 'exports')) ? readdirSync(join(data, 'exports')) : []);

for (const { place, install } of PLACES.filter(({ isThere }) => isThere)) {
  test(`--no-publish leaves dumps and query API to a later run, and loses no event, ${place}`, async () => {
    const accession = await install();
    const { json, run, write, events } = accession;
    const first = await run(write('a.mrc', book(1)));
    const dumps = dumpsIn(accession);

    const second = await run(write('b.mrc', book(2)), '--no-publish');
    expect(second).toMatchObject({ status: 0, exports: [] });
    expect(await json('undo', first.id, '--no-publish')).toMatchObject({ status: 0, exports: [] });
    expect(dumpsIn(accession)).toEqual(dumps);
    expect(events()).toHaveLength(1);
    expect(await json('check')).toMatchObject({ status: 0, problems: [], publishingPutOff: true });

    const { xml } = (await run()).dumps;
    expect(xml).toContain('Book 2');
    expect(xml).not.toContain('Book 1');
    expect(events().map((event) => event.relation_type_id)).toEqual(['creates', 'creates', 'deletes']);
    expect(await json('check')).toMatchObject({ status: 0, publishingPutOff: false });
  });

  test(`a folder's files are repeats behind later jobs, but not once undone, ${place}`, async () => {
    const { json, write } = await install();
    const files = [1, 2, 3, 4].map((id) => write(`${id}.mrc`, book(id)));
    const { jobs } = await json('run', ...files, '--no-publish');
    await json('undo', jobs[1].id, '--no-publish');
    // A later delivery of the same name makes the first one worth loading again.
    await json('run', write('3.mrc', book(3, 'Revised')), '--no-publish');
    write('3.mrc', book(3));
    const again = await json('run', ...files, '--no-publish');
    expect(again.jobs.map(({ repeat }) => repeat)).toEqual([true, false, false, true]);
  });
}

test('every command that loads takes --no-publish', async () => {
  const accession = installation();
  const file = accession.write('a.mrc', book(1));
  for (const command of [['run', file], ['reapply', 'default'], ['rebuild'], ['remove', 'default']]) {
    const { status, stdout } = await accession.start(...command, '--no-publish');
    expect([status, stdout]).toEqual([0, expect.stringContaining('left for later')]);
  }
  expect(dumpsIn(accession)).toEqual([]);
  expect((await accession.start('fetch', '--help')).stdout).toContain('--no-publish');
});

test('with PUBLISH_WHEN=never, serve writes no dumps even at their time, and check finds no fault', async () => {
  const env = { PUBLISH_WHEN: 'never', EXPORT_CRON_PATTERN: '* * * * * *', STASH_CRON_PATTERN: '* * * * * *' };
  const served = await serving({ env });
  await served.finished((await served.upload(book(1), { name: 'a.mrc' })).job);
  await eventually(async () => (await served.json('check')).publishingPutOff);
  expect(await served.json('check')).toMatchObject({ status: 0 });
  expect(dumpsIn(served)).toEqual([]);
  expect(existsSync(join(served.data, 'query', 'collected'))).toBe(false);
});

test('with PUBLISH_WHEN=on-schedule, each of dumps and query API waits for its own time', async () => {
  const env = { PUBLISH_WHEN: 'on-schedule', EXPORT_CRON_PATTERN: '0 0 29 2 *', STASH_CRON_PATTERN: '* * * * * *' };
  const served = await serving({ env });
  await served.finished((await served.upload(book(1), { name: 'a.mrc' })).job);
  await eventually(() => served.events().length === 1);
  await eventually(async () => (await served.json('check')).publishingPutOff);
  expect(dumpsIn(served)).toEqual([]);
});
