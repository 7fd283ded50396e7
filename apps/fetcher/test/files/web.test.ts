import { relative } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { isPrivateAddress } from '../../src/remotes/private-addresses.ts';
import { libraryWith, put } from '../library.ts';
import { startWebServer } from '../web-server.ts';

test("only the profile's host and port get the password, through links and redirects", async () => {
  const [site, other] = [await startWebServer(), await startWebServer()];
  put(site.folder, 'a.mrc', 'a');
  for (const name of ['b.mrc', 'c.mrc']) put(other.folder, name, name);
  site.answer = ({ url }, response) => {
    if (url === '/') return response.end(`<a href=a.mrc></a><A HREF='b.mrc#top'></A><a href="${other.url}/c.mrc"></a>`);
    return url === '/b.mrc' && response.writeHead(302, { location: `${other.url}/b.mrc` }).end();
  };
  const url = site.url.replace('//', '//me%40library.org@');
  const library = await libraryWith({ fetch: { url, links: '*.mrc', passwordFile: 'secret' } });
  put(library.data, 'config/secret', 'open sesame\r\n');
  expect((await library.fetch()).texts).toEqual(['a', 'b.mrc', 'c.mrc']);
  const sent = ({ requests }) => [...new Set(requests.map(({ authorization }) => authorization))];
  expect([sent(site), sent(other)]).toEqual([[`Basic ${btoa('me@library.org:open sesame')}`], [undefined]]);
});

test('a redirect from https to http is not followed', async () => {
  const [site, plain] = [await startWebServer({ isSecure: true }), await startWebServer()];
  site.answer = (_, response) => response.writeHead(301, { location: `${plain.url}/a.mrc` }).end();
  const library = await libraryWith({ fetch: { url: `${site.url}/a.mrc?token=sesame`, caFile: site.caFile } });
  const expected = `${site.url}/a.mrc leads to ${plain.url}/a.mrc, which is not followed: expected https`;
  expect([(await library.fetch()).failure, plain.requests]).toEqual([expected, []]);
});

test('the addresses of this machine and of private networks are known', () => {
  const inner = ['127.0.0.1', '10.1.2.3', '172.31.0.1', '192.168.0.9', '::1', 'fd00::1', '::ffff:10.0.0.1'];
  expect([...inner, '192.0.2.1', '172.32.0.1', '2001:db8::1'].filter(isPrivateAddress)).toEqual(inner);
});

test("a remote name stays a name in the delivery's folder", async () => {
  const site = await startWebServer();
  const names = [
    '..%5C..%5Cup.mrc',
    'line%0Abreak.mrc',
    `${'ä'.repeat(300)}.mrc`,
    'get?id=1&amp;file=../../../down.mrc',
  ];
  site.answer = ({ url }, response) =>
    response.end(url === '/' ? names.map((name) => `<a href="x${name}">`).join('') : url);
  const library = await libraryWith({ fetch: { url: site.url, links: '*.mrc' } });
  const { paths } = await library.fetch();
  const below = paths.map((path) => relative(library.deliveries.folder, path).replace(/^[^/]+/, ''));
  const expected = ['down.mrc', 'x..\\..\\up.mrc', 'xline_break.mrc', `x${'ä'.repeat(23)}…${'ä'.repeat(20)}.mrc`];
  expect(below.sort()).toEqual(expected.map((name) => `/files/${name.replaceAll('\\', '_')}`));
});

test('a link whose signature is new on each visit is the same file, and a dead link holds up no other', async () => {
  const site = await startWebServer();
  put(site.folder, 'b.mrc', 'b');
  site.answer = ({ url, method }, response) => {
    if (method === 'HEAD') return response.writeHead(403).end();
    return url === '/' && response.end(`<a href="a.mrc"><a href="b.mrc?signature=${site.requests.length}">`);
  };
  const library = await libraryWith({ fetch: { url: site.url, links: '*.mrc' } });
  expect(await library.fetch()).toMatchObject({
    got: ['b.mrc'],
    failure: `${site.url}/a.mrc answered with status 404`,
  });
  put(site.folder, 'a.mrc', 'a');
  expect(await library.fetch()).toMatchObject({ got: ['a.mrc'], failure: undefined });
});

test.each([
  ['no date and no length', () => ({})],
  ['a new tag each time', (count) => ({ etag: `"${count}"`, 'content-length': 3 })],
])('a file with %s is known by its bytes, and named as the server says', async (_, headersOf) => {
  const site = await startWebServer();
  let text = 'one';
  const name = { 'content-disposition': 'attachment; filename="../all.mrc"' };
  site.answer = (_, response) => response.writeHead(200, { ...name, ...headersOf(site.requests.length) }).end(text);
  const library = await libraryWith({ fetch: { url: `${site.url}/export?all` } });
  expect(await library.fetch()).toMatchObject({ got: ['all.mrc'], texts: ['one'] });
  expect(await library.fetch()).toMatchObject({ got: [], waiting: [], failure: undefined });
  text = 'two';
  expect((await library.fetch()).texts).toEqual(['two']);
});

const TEXT = Array.from({ length: 2000 }, (_, index) => index).join();
const DATED = { 'last-modified': 'Sun, 01 Mar 2026 00:00:00 GMT' };

test.each([
  [
    'its length',
    (response, isCut) => {
      response.writeHead(200, { ...DATED, 'content-length': TEXT.length });
      return isCut ? response.write(TEXT.slice(0, 500), () => response.destroy()) : response.end(TEXT);
    },
  ],
  [
    'its gzip',
    (response, isCut) =>
      response
        .writeHead(200, { ...DATED, 'content-encoding': 'gzip' })
        .end(gzipSync(TEXT).subarray(0, isCut ? 500 : undefined)),
  ],
  [
    'a second download',
    (response, isCut) =>
      response.socket.end(
        `HTTP/1.0 200 OK\r\netag: "a"\r\n\r\n${response.req.method === 'GET' ? TEXT.slice(0, isCut ? 500 : undefined) : ''}`,
      ),
  ],
])('a cut body is found out by %s', async (_, answer) => {
  const site = await startWebServer();
  let downloads = 0;
  site.answer = ({ method }, response) => answer(response, method === 'GET' && ++downloads === 1) || true;
  const library = await libraryWith({ fetch: { url: `${site.url}/a.mrc` } });
  expect((await library.fetch()).got).toEqual([]);
  expect((await library.fetch()).texts).toEqual([TEXT]);
});

test('a body with no end stops at the limit, and a silent server at the time-out', async () => {
  const site = await startWebServer();
  site.answer = ({ url, method }, response) => {
    const pour = () => response.write(TEXT, (error) => error || setImmediate(pour));
    if (url === '/endless') method === 'HEAD' ? response.end() : pour();
    return true;
  };
  const failureAt = async (path, settings) =>
    (await (await libraryWith({ fetch: { url: site.url + path } }, settings)).fetch()).failure;
  expect(await failureAt('/endless', { MAX_UNPACKED_SIZE: 1 << 20 })).toContain('past 1 MiB');
  expect(await failureAt('/silent', { FETCH_TIMEOUT_SECONDS: 0.2 })).toContain('did not answer for 0.2 s');
});

test('a server that is busy is asked again', async () => {
  const site = await startWebServer();
  put(site.folder, 'a.mrc', 'a');
  site.answer = (_, response) => site.requests.length < 4 && response.writeHead(503).end();
  const library = await libraryWith({ fetch: { url: `${site.url}/a.mrc` } }, { FETCH_RETRY_SECONDS: 20 });
  expect(await library.fetch()).toMatchObject({ failure: undefined, texts: ['a'] });
});

test('a file is not loaded again when a second link comes or goes that differs only in its query', async () => {
  const site = await startWebServer();
  let ids = [1];
  site.answer = ({ url }, response) =>
    response.end(url === '/' ? ids.map((id) => `<a href="records.mrc?id=${id}">`).join('') : url.at(-1));
  const library = await libraryWith({ fetch: { url: site.url, links: '*.mrc' } });
  expect((await library.fetch()).texts).toEqual(['1']);
  ids = [1, 2];
  expect((await library.fetch()).texts).toEqual(['2']);
  ids = [2];
  expect((await library.fetch()).texts).toEqual([]);
});
