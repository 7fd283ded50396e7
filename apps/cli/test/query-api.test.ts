import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runApp } from '@accession/testing';
import { expect, test } from 'vitest';
import { installation } from './accession.ts';
import { serving } from './serving.ts';

const TOKEN = 'a-token-for-this-test';
const record = (id, doi) =>
  `=LDR  00000nam a2200000 i 4500\n=001  ${id}\n=024  7\\$a${doi}$2doi\n=245  00$aBook ${id}\n\n`;

/** Two sources, loaded with plain files. Gives the text of each view by its address. */
async function withPlainFiles() {
  const accession = installation({ ACCESSION_TOKEN: TOKEN });
  for (const source of ['gpo', 'licensed']) {
    const file = accession.write(`${source}.mrk`, record(1, '10.5555/Both<1>') + record(2, `10.5555/${source}`));
    expect(await accession.start('run', file, '--source', source, '-DSTASH_PLAIN_FILES=true')).toMatchObject({
      status: 0,
    });
  }
  const folder = join(accession.data, 'query');
  const keys = readdirSync(folder, { recursive: true }).filter((key) => key.endsWith('events.json'));
  const views = new Map(keys.map((key) => [encodeURI(`/${key}`), readFileSync(join(folder, key), 'utf8')]));
  expect(views.size).toBe(1 + 2 + 3 + 4);
  return { accession, views, hasFiles: () => keys.some((key) => existsSync(join(folder, key))) };
}

test('without files, the dashboard gives each view as its file was, and only to those who may have it', async () => {
  const { accession, views, hasFiles } = await withPlainFiles();
  await accession.start('run');
  expect(hasFiles()).toBe(false);
  const server = runApp('dashboard', ['--data', accession.data, '--port', '0'], { env: { ACCESSION_TOKEN: TOKEN } });
  const { url, text } = await serving({ accession, server, token: TOKEN });
  const publish = (yaml) => {
    mkdirSync(join(accession.data, 'config'), { recursive: true });
    writeFileSync(join(accession.data, 'config', 'publish.yaml'), yaml);
  };
  const statuses = () =>
    Promise.all([...views.keys()].map(async (path) => (await fetch(url + path, { method: 'HEAD' })).status));

  for (const [path, view] of views) expect(await text(path)).toBe(view);
  expect(new Set(await statuses())).toEqual(new Set([401]));

  publish('sources: all');
  const [path, view] = [...views].find(([path]) => path.endsWith('both%3C1%3E/events.json'));
  const whole = await fetch(url + path.replace('both', 'BOTH'));
  expect([await whole.text(), whole.headers.get('access-control-allow-origin')]).toEqual([view, '*']);
  const part = await fetch(url + path, { headers: { range: 'bytes=100-699' } });
  expect([part.status, await part.text()]).toEqual([206, view.slice(100, 700)]);
  const headers = { 'if-none-match': whole.headers.get('etag'), 'cache-control': 'max-age=0' };
  expect((await fetch(url + path, { headers })).status).toBe(304);
  expect((await fetch(url + path.replace(/works.*/, 'events.pack'))).status).toBe(404);

  // The day is closed until the stasher has made it again.
  publish('sources: gpo');
  expect(new Set(await statuses())).toEqual(new Set([404]));
  await accession.start('run');
  expect(await statuses()).toEqual([...views.keys()].map((path) => (path.includes('licensed') ? 404 : 200)));
  expect(await (await fetch(url + path)).json()).toMatchObject({ 'total-events': 1, events: [{ source_id: 'gpo' }] });
});
