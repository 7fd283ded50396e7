import { randomBytes } from 'node:crypto';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { hasServer, sharedServer, startProxy, startServer } from '@accession/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { during, HALF_WAY, libraryWith, put, SETTLING } from '../library.ts';
import { startWebServer } from '../web-server.ts';

/** Each gives the vendor's folder, and the keys that fetch its MARC files. */
const VENDORS = {
  async sftp() {
    const { url, folder, keyFile, hostKey } = await sharedServer('openssh');
    return { folder, fetch: { url: `${url}${folder}/*.mrc`, keyFile, hostKey } };
  },
  async ftp() {
    const { url, folder, namespace } = await sharedServer('vsftpd');
    return { folder, fetch: { url: `${url}/${namespace}/*.mrc` } };
  },
  async ftps() {
    const { url, folder, caFile } = await sharedServer('vsftpd');
    return { folder, fetch: { url: `${url.replace('ftp', 'ftps')}${folder}/*.mrc`, caFile } };
  },
  async https() {
    const { url, folder, caFile } = await startWebServer({ isSecure: true });
    return { folder, fetch: { url, links: '*.mrc', caFile } };
  },
};

const lacksServers = !['openssh', 'vsftpd'].every(hasServer);

describe.skipIf(lacksServers).each(Object.keys(VENDORS))('over %s', (kind) => {
  test('each new or changed file is taken once, in the order of its date, and left where it is', async () => {
    const { folder, fetch } = await VENDORS[kind]();
    const library = await libraryWith({ fetch, files: [{ name: 'sample*', ignore: true }] });
    put(folder, 'a.mrc', 'third', 3);
    put(folder, 'März #1 & 50%.MRC', 'first', 1);
    put(folder, '10.mrc', 'second b', 2);
    put(folder, '9.mrc', 'second a', 2);
    for (const name of ['readme.txt', '.hidden.mrc', 'b.mrc.part', 'sample.mrc']) put(folder, name, 'not wanted');
    put(folder, 'empty.mrc', '');
    const before = readdirSync(folder);
    expect(await library.fetch()).toMatchObject({
      failure: undefined,
      got: ['März #1 & 50%.MRC', '9.mrc', '10.mrc', 'a.mrc'],
      texts: ['first', 'second a', 'second b', 'third'],
    });
    expect(readdirSync(folder)).toEqual(before);
    expect(await library.fetch()).toMatchObject({ failure: undefined, got: [], waiting: [] });

    put(folder, 'a.mrc', 'THIRD', 4);
    put(folder, '9.mrc', 'second a', 5);
    expect(await library.fetch()).toMatchObject({ got: ['a.mrc'], texts: ['THIRD'] });
    put(folder, 'a.mrc', 'third', 2);
    expect(await library.fetch()).toMatchObject({ got: ['a.mrc'], texts: ['third'] });
    expect((await library.fetch({ again: true })).got).toHaveLength(4);
  });

  test.each([
    ['between two looks', SETTLING],
    ['while it is downloaded', (doing) => doing === 'downloading b.mrc'],
  ])('a file that grows %s waits', async (_, step) => {
    const { folder, fetch } = await VENDORS[kind]();
    const library = await libraryWith({ fetch });
    put(folder, 'a.mrc', 'whole', 1);
    put(folder, 'b.mrc', 'half', 2);
    const growing = during(step, () => appendFileSync(join(folder, 'b.mrc'), ' and the rest'));
    expect(await library.fetch(growing)).toMatchObject({ failure: undefined, got: ['a.mrc'], waiting: ['b.mrc'] });
    expect(await library.fetch()).toMatchObject({ texts: ['half and the rest'], waiting: [] });
  });

  test('a download that was stopped goes on where it was, unless the file has changed', async () => {
    const { folder, fetch } = await VENDORS[kind]();
    const library = await libraryWith({ fetch });
    const stopHalfWay = async (bytes, day) => {
      put(folder, 'a.mrc', bytes, day);
      const stop = new AbortController();
      const stopping = during(HALF_WAY, () => {
        stop.abort(new Error('stopped'));
        throw stop.signal.reason;
      });
      await expect(library.fetch({ ...stopping, signal: stop.signal })).rejects.toThrow('stopped');
    };
    const [first, second, third] = [1, 2, 3].map(() => randomBytes(2_000_000));
    await stopHalfWay(first, 1);
    const shares = [];
    const { paths } = await library.fetch({ onProgress: (_, share) => share && shares.push(share) });
    expect([readFileSync(paths[0]).equals(first), shares[0] > 0.4]).toEqual([true, true]);

    await stopHalfWay(second, 2);
    put(folder, 'a.mrc', third, 3);
    expect(readFileSync((await library.fetch()).paths[0]).equals(third)).toBe(true);
    expect(readdirSync(join(library.deliveries.folder, '.downloads'))).toEqual([]);
  });

  test('a connection that is cut is made again', async () => {
    const { folder, fetch } = await VENDORS[kind]();
    const proxy = await startProxy(fetch.url);
    onTestFinished(proxy.close);
    const library = await libraryWith({ fetch: { ...fetch, url: proxy.url } }, { FETCH_RETRY_SECONDS: 20 });
    const bytes = randomBytes(12_000_000);
    put(folder, 'a.mrc', bytes);
    const cuts = [SETTLING, (_, share) => share > 0, HALF_WAY].map((step) => during(step, proxy.cut));
    const onProgress = (...step) => cuts.map((cut) => cut.onProgress(...step));
    const { failure, paths } = await library.fetch({ onProgress });
    expect([failure, paths.map((path) => readFileSync(path).equals(bytes))]).toEqual([undefined, [true]]);
  });

  test('a file past the limit fails the fetch, and holds up later ones', async () => {
    const { folder, fetch } = await VENDORS[kind]();
    const library = await libraryWith({ fetch }, { MAX_UNPACKED_SIZE: 1024 });
    for (const [day, size] of [1024, 1025, 1].entries()) put(folder, `${day}.mrc`, 'x'.repeat(size), day + 1);
    const { got, failure } = await library.fetch();
    expect([got, failure]).toEqual([['0.mrc'], expect.stringMatching(/1\.mrc .* 1 KiB.*MAX_UNPACKED_SIZE/)]);
    expect(library.troubles).toEqual([`the fetch of vendor failed: ${failure}`]);
  });
});

describe.skipIf(lacksServers).each(['sftp', 'ftp'])('a folder over %s', (kind) => {
  test('may be named by itself or by one file, and a wrong one is a failure', async () => {
    const { folder, fetch } = await VENDORS[kind]();
    put(folder, 'out/a.mrc', 'a');
    mkdirSync(join(folder, 'out/older'));
    symlinkSync('a.mrc', join(folder, 'out/latest'));
    const fetchAt = async (path) => {
      const url = `${fetch.url.replace(/(?<=:\d+)\/.*/, '')}/${basename(folder)}/${path}`;
      return (await libraryWith({ fetch: { ...fetch, url } })).fetch();
    };
    for (const path of ['out', 'out/']) expect((await fetchAt(path)).got).toEqual(['a.mrc', 'latest']);
    expect((await fetchAt('out/a.mrc')).got).toEqual(['a.mrc']);
    expect(await fetchAt('out/b.mrc')).toMatchObject({ got: [], failure: undefined });
    expect((await fetchAt('uot/*')).failure).toMatch(/has no folder .*\/uot\/$/);
  });
});

test.skipIf(lacksServers).each(['ftps', 'https'])(
  'over %s, a certificate that nobody vouches for is refused',
  async (kind) => {
    const { folder, fetch } = await VENDORS[kind]();
    put(folder, 'a.mrc', 'a');
    const { got, failure } = await (await libraryWith({ fetch: { ...fetch, caFile: undefined } })).fetch();
    expect([got, failure]).toEqual([
      [],
      expect.stringMatching(/certificate of 127\.0\.0\.1:\d+ is not trusted.*caFile/),
    ]);
  },
);

test.skipIf(lacksServers).each([
  ['TLS from the start', 'ftps', ['implicit_ssl=YES']],
  ['no dates, sizes or resuming', 'ftp', ['cmds_denied=MDTM,SIZE,REST']],
])('an FTP server with %s serves, also a name that is not UTF-8', async (_, scheme, config) => {
  const { url, folder, caFile, stop } = await startServer('vsftpd', { config });
  onTestFinished(stop);
  const library = await libraryWith({ fetch: { url: url.replace('ftp', scheme), caFile } });
  writeFileSync(Buffer.from(join(folder, 'März.mrc'), 'latin1'), 'one');
  put(folder, 'a.mrc', 'two');
  expect(await library.fetch()).toMatchObject({ failure: undefined, got: ['a.mrc', 'März.mrc'] });
  put(folder, 'a.mrc', 'TWO', 2);
  expect(await library.fetch()).toMatchObject({ failure: undefined, texts: ['TWO'] });
});

test.skipIf(lacksServers)('a login that an FTP server refuses is told without the password', async () => {
  const { url } = await sharedServer('vsftpd');
  const library = await libraryWith({ fetch: { url: url.replace('//', '//library@'), passwordFile: 'secret' } });
  put(library.data, 'config/secret', 'sesame\n');
  const { failure } = await library.fetch();
  expect(failure).toContain('refused the login');
  expect(failure).not.toContain('sesame');
});
