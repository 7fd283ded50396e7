import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { HttpClient } from '../../src/http-client.ts';
import { libraryWith } from '../library.ts';
import { startWebServer } from '../web-server.ts';

const GIB = 2 ** 30;

test('a gzip body is refused once it is past 1 GiB and unpacks to too many times its size', async () => {
  const site = await startWebServer();
  const member = gzipSync(Buffer.alloc(GIB / 64));
  site.answer = (_, response) =>
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(Buffer.concat(Array(128).fill(member)));
  const http = new HttpClient({
    url: site.url,
    timeoutMs: 60_000,
    mostRatio: 500,
    signal: new AbortController().signal,
  });
  let size = 0;
  const read = async () => {
    for await (const piece of (await http.get(site.url)).body) size += piece.length;
  };
  await expect(read()).rejects.toThrow('unpacks to more than 500 times its size, past MAX_UNPACK_RATIO');
  expect(Math.round(size / 2 ** 20)).toBe(1024);
});

test('a file for which the disk has no room is refused before it is asked for', async () => {
  const site = await startWebServer();
  site.answer = (_, response) => response.writeHead(200, { 'content-length': 2 ** 50 }).end();
  const library = await libraryWith({ fetch: { url: `${site.url}/a.mrc` } }, { MAX_UNPACKED_SIZE: 2 ** 51 });
  expect((await library.fetch()).failure).toMatch(/a\.mrc has .*, for which there is no room in /);
  expect(site.requests.filter(({ method }) => method !== 'HEAD')).toEqual([]);
});

test('a failed download that cannot be resumed leaves nothing on the disk', async () => {
  const site = await startWebServer();
  const cut = gzipSync(Buffer.alloc(1 << 20)).subarray(0, -20);
  site.answer = (_, response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(cut);
  const { fetch, deliveries } = await libraryWith({ fetch: { url: `${site.url}/a.mrc` } });
  expect((await fetch()).failure).toContain('broke off');
  expect(readdirSync(join(deliveries.folder, '.downloads'))).toEqual([]);
});
