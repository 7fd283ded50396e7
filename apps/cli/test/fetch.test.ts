import { existsSync, mkdirSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, hasServer, runApp, sharedServer, startProxy } from '@accession/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { book, books, installation } from './accession.ts';
import { serving } from './serving.ts';

const QUICK = { FETCH_SETTLE_SECONDS: '1', FETCH_RETRY_SECONDS: '0' };
const LISTS = [{ name: '*deleted.csv', deletes: { column: 1 } }];

async function onSftp() {
  const { url, folder, keyFile, hostKey } = await sharedServer('openssh');
  return { folder, fetch: { url: `${url}${folder}/*`, keyFile, hostKey } };
}

async function onFtp() {
  const { url, folder, namespace } = await sharedServer('vsftpd');
  return { folder, fetch: { url: `${url}/${namespace}/*` } };
}

function setProfile({ data }, source, profile) {
  mkdirSync(join(data, 'config/sources'), { recursive: true });
  writeFileSync(join(data, `config/sources/${source}.yaml`), JSON.stringify(profile));
}

/** Each file is dated a day after the one before. */
let day = 0;
function publish({ folder }, files) {
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(folder, name), content);
    utimesSync(join(folder, name), new Date(), new Date(Date.UTC(2026, 0, ++day)));
  }
}

const summaryOf = ({ state, counts }) => `${state} +${counts.created} ~${counts.updated} -${counts.deleted}`;

describe.skipIf(!['openssh', 'vsftpd'].every(hasServer))('fetching', () => {
  test('serve alone follows the feeds of two vendors month by month, and tells of a failure and of silence', async () => {
    const accession = installation(QUICK);
    const vendors = { one: await onSftp(), two: await onFtp() };
    const every = '* * * * * *';
    for (const [name, { fetch }] of Object.entries(vendors))
      setProfile(accession, name, { files: LISTS, fetch: { ...fetch, every } });
    setProfile(accession, 'stranger', {
      expect: '1s',
      fetch: { ...vendors.one.fetch, hostKey: undefined, every: '*/2 * * * * *' },
    });
    const { api, text } = await serving({ accession });
    const months = [
      { 'jan-new.mrc': books(10) },
      { 'feb-new.mrc': books(2, 11), 'feb-changed.mrc': book(11, 'Book 11, revised'), 'feb-deleted.csv': '1\n12\n' },
      { 'jan-new.mrc': Buffer.concat([books(10), book(13)]) },
    ];
    const expected = [['DONE +10 ~0 -0'], ['DONE +2 ~0 -0', 'DONE +0 ~1 -0', 'DONE +0 ~0 -2'], ['DONE +2 ~0 -0']];
    for (const [index, files] of months.entries()) {
      for (const vendor of Object.values(vendors)) publish(vendor, files);
      for (const name of Object.keys(vendors)) {
        await eventually(async () => {
          const { jobs } = await api(`/jobs?source=${name}`);
          expect(jobs.reverse().map(summaryOf)).toEqual(expected.slice(0, index + 1).flat());
        });
      }
    }

    const page = await text('/');
    expect(page).toContain(`hostKey: ${vendors.one.fetch.hostKey}`);
    expect(page).toContain('it has been silent for');
    const metrics = await text('/metrics');
    for (const name of ['fetch_failed', 'silent']) expect(metrics).toContain(`\naccession_sources_${name} 1\n`);
    expect(metrics).toMatch(/^accession_fetches_total{result="failed"} [1-9]/m);
    const { stdout } = await accession.start('sources');
    expect(stdout).toMatch(
      /LAST FETCH +NEXT FETCH.*\nstranger .* failed .*\nstranger: its last fetch failed: the host key/s,
    );
  });

  test('fetch goes on like run, a dry run takes nothing, and a source that fails holds up no other', async () => {
    const [accession, vendor] = [installation(QUICK), await onFtp()];
    setProfile(accession, 'a-typo', { fetch: { url: vendor.fetch.url.replace('/*', 'x/*') } });
    setProfile(accession, 'vendor', { complete: true, files: LISTS, fetch: vendor.fetch });
    publish(vendor, { 'a.mrc': books(10), 'b.mrc': books(10, 11) });
    const fetch = async (...args) => {
      const { status, jobs } = await accession.json('fetch', ...args);
      return [status, ...jobs.map(summaryOf)];
    };
    expect(await fetch('Vendor', '--dry-run')).toEqual([0, 'DONE +20 ~0 -0']);
    expect(await fetch()).toEqual([1, 'DONE +20 ~0 -0']);
    // Record 1 is still in a.mrc, and must stay deleted when b.mrc changes.
    publish(vendor, { 'deleted.csv': '1\n' });
    expect(await fetch('vendor')).toEqual([0, 'DONE +0 ~0 -1']);
    publish(vendor, { 'b.mrc': books(8, 11) });
    expect(await fetch('vendor')).toEqual([0, 'DONE +0 ~0 -2']);
    expect(await accession.start('fetch', 'vendor')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('vendor: nothing is new'),
    });
    expect(await accession.start('fetch', 'other')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('"other" has no profile'),
    });
  });

  test('kills at each step lose no file and load none twice', async () => {
    const [accession, vendor] = [installation(QUICK), await onSftp()];
    const proxy = await startProxy(vendor.fetch.url);
    onTestFinished(proxy.close);
    setProfile(accession, 'vendor', { fetch: { ...vendor.fetch, url: proxy.url } });
    const long = Array.from({ length: 500 }, (_, index) => book(index + 1, `Book ${'x'.repeat(8000)}`));
    publish(vendor, { 'a.mrc': Buffer.concat(long), 'b.mrc': books(600, 501), 'c.mrc': book(1, '', 'd') });
    const folder = join(accession.data, 'inbox/.fetched/vendor');
    // Only the numbered folders are looked into, since a draft may be renamed at any moment.
    const has = (number, file) =>
      existsSync(folder) &&
      readdirSync(folder).some((name) => name.startsWith(`0000000${number}-`) && existsSync(join(folder, name, file)));
    const steps = [
      () => proxy.bytes().toClient > 1_500_000,
      () => has(1, 'delivery.json'),
      () => has(3, 'delivery.json'),
      () => has(1, 'receipt.json'),
      () => has(2, 'receipt.json'),
    ];
    const signals = [];
    for (const isReached of steps) {
      const running = accession.start('fetch');
      while (running.running() && !isReached()) await new Promise((later) => setTimeout(later, 2));
      signals.push((await running.kill()).signal);
      expect(isReached()).toBe(true);
    }
    // The later steps come so near the end that a fetch may finish before its kill.
    expect(signals[0]).toBe('SIGKILL');
    // As after a kill between a job and its receipt.
    const last = readdirSync(folder).findLast((name) => existsSync(join(folder, name, 'receipt.json')));
    rmSync(join(folder, last, 'receipt.json'));

    expect((await accession.start('fetch')).status).toBe(0);
    const { jobs } = await accession.json('jobs');
    expect(jobs.map(summaryOf)).toEqual(['DONE +500 ~0 -0', 'DONE +600 ~0 -0', 'DONE +0 ~0 -1']);
    expect((await accession.start('check')).status).toBe(0);
  });

  test.skipIf(!hasServer('mongodb'))(
    'on MongoDB, two fetchers and an extractor make one job of each file',
    async () => {
      const [mongo, vendor] = [await sharedServer('mongodb'), await onFtp()];
      const env = { ...QUICK, MONGO_URI: mongo.url, MONGO_DATABASE: mongo.database };
      const accession = installation(env);
      setProfile(accession, 'vendor', { fetch: { ...vendor.fetch, every: '* * * * * *' } });
      publish(vendor, { 'b.mrc': books(3), 'a.mrc': books(2, 4) });
      const options = { cwd: accession.cwd, env };
      expect((await runApp('fetcher', ['--once'], options)).status).toBe(0);
      const services = [
        runApp('fetcher', [], options),
        runApp('fetcher', [], options),
        runApp('extractor', ['--records', '--watch'], options),
      ];
      publish(vendor, { 'c.mrc': book(6) });
      await eventually(() => expect(services[2].stderr().match(/took a fetched/g)).toHaveLength(3));
      expect((await Promise.all(services.map((one) => one.kill('SIGTERM')))).map(({ status }) => status)).toEqual([
        0, 0, 0,
      ]);
      const { jobs } = await accession.json('fetch');
      expect(jobs.map(summaryOf)).toEqual(['DONE +3 ~0 -0', 'DONE +2 ~0 -0', 'DONE +1 ~0 -0']);
    },
  );
});
