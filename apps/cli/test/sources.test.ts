import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openSqliteJobStore } from '@accession/jobs';
import { overviewOfSources } from '@accession/sources';
import { expect, onTestFinished, test } from 'vitest';
import { books, installation } from './accession.ts';
import { PLACES } from './deliveries.ts';

function writeProfile({ data }, name, text) {
  mkdirSync(join(data, 'config', 'sources'), { recursive: true });
  writeFileSync(join(data, 'config', 'sources', name), text);
}

for (const { place, install } of PLACES.filter(({ isThere }) => isThere)) {
  test(`each source is listed with its records, last delivery and problems, ${place}`, async () => {
    const here = await install();
    const { id } = await here.run(here.write('a.mrc', books(3)), '--source', 'GPO');
    await here.run(here.write('b.mrc', books(2)), '--source', 'rekeyed');
    await here.run(here.write('trial.mrc', books(9)), '--source', 'GPO', '--dry-run');
    writeProfile(here, 'gpo.yaml', 'title: Federal\nexpect: 35d\n');
    writeProfile(here, 'rekeyed.yaml', 'id: doi\n');
    writeProfile(here, 'wrong.yaml', 'title: Wrong\nrulez: []\n');

    expect(await here.json('sources')).toMatchObject({
      status: 0,
      sources: [
        { name: 'GPO', title: 'Federal', records: 3, lastDelivery: { job: id, name: 'a.mrc' }, problems: [] },
        { name: 'rekeyed', records: 2, problems: [expect.stringContaining('accession reapply')] },
        { name: 'wrong', records: 0, lastDelivery: null, problems: [expect.stringMatching(/wrong\.yaml.*2.*rulez/)] },
      ],
    });
    const { stdout } = await here.start('sources');
    expect(stdout).toMatch(/^GPO +3 +\d{4}-.* a\.mrc +Federal$/m);
    expect(stdout).toMatch(/^wrong: its deliveries wait: /m);
  });
}

test('silence is reported once it is longer than the profile expects', async () => {
  const here = installation();
  await here.run(here.write('a.mrc', books(1)), '--source', 'gpo');
  writeProfile(here, 'gpo.yaml', 'expect: 35d\n');
  const jobs = await openSqliteJobStore(join(here.data, 'state', 'jobs.sqlite'));
  onTestFinished(() => jobs.close());
  const problemsAfter = async (days) =>
    (await overviewOfSources({ jobs }, here.data, new Date(Date.now() + days * 86_400_000)))[0].problems;
  expect(await problemsAfter(34)).toEqual([]);
  expect(await problemsAfter(36)).toEqual([expect.stringMatching(/silent for 36 days, .* within 35 days/)]);
});

test('listing makes no data folder and no store', async () => {
  const here = installation();
  expect(await here.json('sources')).toEqual({ status: 0, sources: [] });
  expect(existsSync(here.data)).toBe(false);
  writeProfile(here, 'new.yaml', 'title: New\n');
  expect((await here.json('sources')).sources).toMatchObject([{ name: 'new', title: 'New', records: 0 }]);
  expect(readdirSync(here.data)).toEqual(['config']);
});

test('a lost catalogue is refused, and not listed as empty', async () => {
  const here = installation();
  await here.run(here.write('a.mrc', books(3)));
  rmSync(join(here.data, 'state', 'catalogue.sqlite'));
  expect(await here.start('sources')).toMatchObject({ status: 2, stderr: expect.stringContaining('rebuild') });
});
