import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { createCore, hasServer, sharedServer, solrDocuments, temporaryFolder } from '@accession/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { solr } from '../../src/kinds/solr/index.ts';
import { adapterOf, batchOf, change, contextOf } from '../direct.ts';
import { FULL_RECORD } from './full-record.ts';

async function connectTo(url: string, yaml = 'mapping: vufind', folder = '/') {
  const adapter = adapterOf(solr, `url: ${url}\n${yaml}`, folder);
  const connection = await adapter.connect(contextOf());
  return {
    connection,
    book: (id, title, ...lines) => change(adapter, 'create', id, `245 00$a${title}`, ...lines),
    full: (id) => change(adapter, 'create', id, ...FULL_RECORD),
    deletion: (id) => change(adapter, 'delete', id),
    async send(...changes) {
      const answers = await connection.send(batchOf(...changes));
      await connection.finish();
      return answers;
    },
  };
}

const post = (url: string, body: string) =>
  fetch(url, { method: 'POST', headers: { 'content-type': 'application/json' }, body });

async function listen(answer): Promise<string> {
  const server = createServer(async (request, response) => answer(request, response, await text(request)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Passes requests on to the core, unless `intercept` gives a status and a body. */
function inFrontOf(coreUrl: string, intercept): Promise<string> {
  return listen(async ({ url, headers }, response, body) => {
    const own = await intercept(url, body);
    if (own) return response.writeHead(own[0]).end(own[1]);
    const passed = await fetch(coreUrl + url, {
      method: 'POST',
      headers: { 'content-type': headers['content-type'] },
      body,
    });
    response.writeHead(passed.status).end(await passed.text());
  });
}

describe.skipIf(!hasServer('solr'))('on Solr', () => {
  const titlesIn = async (url) => (await solrDocuments(url)).map(({ id, title }) => `${id} ${title}`);

  test.each([
    ['vufind', 'title:émigré AND allfields:harbour AND topic_facet:Lighthouses'],
    ['blacklight', 'title_tsim:émigré AND all_text_timv:harbour AND subject_ssim:Lighthouses'],
  ] as const)('the schema of %s takes its mapping, and a search finds the record', async (mapping, query) => {
    const server = await sharedServer('solr');
    const url = await createCore(server, `${server.namespace}-${mapping}`, mapping);
    const { send, full, deletion } = await connectTo(url, `mapping: ${mapping}`);
    expect(await send(full('shop.1'))).toEqual([{ status: 'stored', remoteId: 'shop.1' }]);
    expect(await solrDocuments(url, query, 'id')).toEqual([{ id: 'shop.1' }]);
    await send(deletion('shop.1'), deletion('shop.never'));
    expect(await solrDocuments(url)).toEqual([]);
  });

  test('each refused record costs one record, and a refused update leaves the version before', async () => {
    const { coreUrl } = await sharedServer('solr');
    const { send, book } = await connectTo(coreUrl, 'mapping: vufind\nfields: { note_str: 500$a }');
    await send(book('s.5', 'Before'));
    const books = [1, 2, 3, 4, 5, 6, 7].map((number) => book(`s.${number}`, 'Good'));
    books[1] = book('s.2', 'Two notes', '500   $aOne', '500   $aTwo');
    books[4] = book('s.5', 'x'.repeat(33_000));
    const answers = await send(...books);
    expect(answers.map(({ status }) => status[0]).join('')).toBe('srssrss');
    expect(answers[1].reason).toContain('multiple values encountered for non multiValued field note_str');
    expect(await titlesIn(coreUrl)).toEqual(['s.1 Good', 's.3 Good', 's.4 Good', 's.5 Before', 's.6 Good', 's.7 Good']);
  });

  test('a document that is not ours is neither replaced nor deleted, even under our id', async () => {
    const { coreUrl } = await sharedServer('solr');
    await post(`${coreUrl}/update`, '[{"id":"s.1","title":"Theirs"},{"id":"s.2","title":"Theirs"}]');
    const { send, book, deletion, connection } = await connectTo(coreUrl);
    const changes = [deletion('s.2'), book('s.1', 'Ours'), book('s.3', 'Ours')];
    const foreseen = await connection.preview(changes);
    expect(foreseen.map(({ status }) => status)).toEqual(['rejected', 'rejected', 'stored']);
    expect(await send(...changes)).toEqual(foreseen);
    expect(await titlesIn(coreUrl)).toEqual(['s.1 Theirs', 's.2 Theirs', 's.3 Ours']);
    expect(await connection.lacks(['s.3', 's.4'])).toEqual(['s.4']);
  });

  test('nor is one that comes between the look-up and the write', async () => {
    const { coreUrl } = await sharedServer('solr');
    const url = await inFrontOf(coreUrl, async (_path, body) => {
      if (body.includes('Ours')) await post(`${coreUrl}/update`, '[{"id":"s.1","title":"Theirs"}]');
    });
    const { send, book } = await connectTo(url);
    expect(await send(book('s.1', 'Ours'))).toMatchObject([{ status: 'rejected' }]);
    expect(await titlesIn(coreUrl)).toEqual(['s.1 Theirs']);
  });

  test('requests that Solr takes up late undo nothing', async () => {
    const { coreUrl } = await sharedServer('solr');
    const bodies: string[] = [];
    const url = await inFrontOf(coreUrl, (path, body) => void (path.startsWith('/update') && bodies.push(body)));
    const { send, book, deletion } = await connectTo(url);
    for (const one of [book('s.1', 'First'), book('s.1', 'Second'), deletion('s.1'), book('s.1', 'Last')])
      await send(one);
    for (const body of bodies.slice(0, -3)) await post(`${coreUrl}/update?commit=true`, body);
    expect(await titlesIn(coreUrl)).toEqual(['s.1 Last']);
  });

  test("a server's error over one record holds up no other, and an error over all is no record's fault", async () => {
    const { coreUrl } = await sharedServer('solr');
    let isSick = false;
    const url = await inFrontOf(coreUrl, (path, body) => {
      if (body.includes('Huge')) return [413, '<html>'];
      if (body.includes('Poison') || (isSick && path.startsWith('/update'))) return [500, '{"error":{"msg":"broken"}}'];
    });
    const { send, book } = await connectTo(url);
    const answers = await send(book('s.1', 'Poison'), book('s.2', 'Huge'), book('s.3', 'Good'));
    expect(answers.map(({ status }) => status)).toEqual(['unknown', 'rejected', 'stored']);
    isSick = true;
    await expect(send(book('s.4', 'Good'))).rejects.toThrow('answered 500: broken');
  });

  test('an address that is no core is named as such', async () => {
    const { url } = await sharedServer('solr');
    await expect(connectTo(`${url}/nothing`)).rejects.toThrow('is no Solr core');
    await expect(connectTo(url)).rejects.toThrow('is no Solr core');
  });
});

test('the password is sent, follows no redirect, and shows in no message', async () => {
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'secret'), 'open sesame\n');
  const connect = (url) => connectTo(url, 'mapping: vufind\nuser: Aladdin\npasswordFile: secret', folder);
  const seen: string[] = [];
  const elsewhere = await listen((_request, response) => response.end(String(seen.push('elsewhere'))));
  const redirecting = await listen(({ headers }, response) => {
    seen.push(headers.authorization);
    response.writeHead(307, { location: elsewhere }).end();
  });
  await expect(connect(redirecting)).rejects.toThrow('no redirect is followed');
  // The example of RFC 7617.
  expect(seen).toEqual(['Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ==']);

  const echoing = await listen(({ headers }, response) =>
    response.writeHead(500).end(JSON.stringify({ error: { msg: `${headers.authorization} is open sesame` } })),
  );
  await expect(connect(echoing)).rejects.toThrow('answered 500: Basic *** is ***');
});

test("a login page is not taken for Solr's answer", async () => {
  const url = await listen((_request, response) => response.end('<html>Sign in</html>'));
  await expect(connectTo(url)).rejects.toThrow('not from a Solr core');
});
