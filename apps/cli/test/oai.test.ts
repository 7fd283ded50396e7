import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { headersIn } from '../../../packages/oai/test/repository.ts';
import { book, books, installation } from './accession.ts';
import { serving } from './serving.ts';

test('serve answers OAI-PMH by GET and POST, with the deletions of earlier runs, and after a kill', async () => {
  const accession = installation({ OAI_PAGE_RECORDS: '2' });
  const file = join(accession.data, 'config', 'publish.yaml');
  mkdirSync(join(accession.data, 'config'), { recursive: true });
  writeFileSync(file, 'sources: all\nbase: https://data.example.org/\ncontact: data@example.org\n');
  const delivery = accession.write('a.mrc', books(3));
  await accession.json('run', delivery, accession.write('b.mrc', book(2, 'Book 2', 'd')), '--source', 'gpo');

  const first = await serving({ accession });
  const response = await fetch(`${first.url}/oai?verb=ListRecords&metadataPrefix=marc21`);
  expect(response.headers.get('content-type')).toBe('text/xml; charset=utf-8');
  const page = await response.text();
  expect(headersIn(page)).toEqual(['gpo.1', 'gpo.3']);
  await first.server.kill();

  const { url } = await serving({ accession });
  const body = new URLSearchParams({ verb: 'ListRecords', resumptionToken: /Token>([^<]+)/.exec(page)[1] });
  expect(headersIn(await (await fetch(`${url}/oai`, { method: 'POST', body })).text())).toEqual(['-gpo.2']);
  expect((await fetch(`${url}/oai`, { method: 'POST', body: 'x'.repeat(70_000) })).status).toBe(413);

  writeFileSync(file, 'sorces: all');
  const closed = await fetch(`${url}/oai?verb=ListRecords&metadataPrefix=marc21`);
  expect([closed.status, closed.headers.get('retry-after')]).toEqual([503, '60']);
  rmSync(file);
  expect(await (await fetch(`${url}/oai?verb=Identify`)).text()).toContain('OAI-PMH needs');
});

test("a command that lacks the service's EXCLUDE_SOURCES makes nothing of those sources public", async () => {
  const accession = installation();
  mkdirSync(join(accession.data, 'config'), { recursive: true });
  writeFileSync(
    join(accession.data, 'config', 'publish.yaml'),
    'sources: all\nbase: https://example.org/\ncontact: a@example.org\n',
  );
  await accession.json('run', accession.write('a.mrc', book(1)), '--source', 'licensed');
  await accession.json('run', accession.write('b.mrc', book(2)), '--source', 'gpo');

  const { url } = await serving({ accession, args: ['-DEXCLUDE_SOURCES=licensed'] });
  const harvest = async () =>
    headersIn(await (await fetch(`${url}/oai?verb=ListIdentifiers&metadataPrefix=marc21`)).text());
  expect(await harvest()).toEqual(['gpo.2']);
  await accession.json('run', accession.write('c.mrc', book(3)), '--source', 'gpo', '--dry-run');
  expect(await harvest()).toEqual(['gpo.2']);
});

test('a run says which names in publish.yaml are no source', async () => {
  const { data, write, start } = installation();
  mkdirSync(join(data, 'config'), { recursive: true });
  writeFileSync(join(data, 'config', 'publish.yaml'), 'sources: [gop, GPO]');
  const { stderr } = await start('run', write('a.mrc', book(1)), '--source', 'gpo', '-DEXCLUDE_SOURCES=ebsko');
  expect(stderr.match(/"\w+", which is no source/g)).toEqual([
    '"gop", which is no source',
    '"ebsko", which is no source',
  ]);
});
