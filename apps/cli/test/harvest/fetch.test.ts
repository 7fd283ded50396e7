import { eventually, hasServer, sharedServer } from '@accession/testing';
import { expect, test } from 'vitest';
import { startWebhook } from '../../../../packages/notices/test/webhook.ts';
import { error, marc, RDF, rdf, startProvider } from '../../../fetcher/test/harvest/stand-in.ts';
import { dumpsOf, triplesOf } from '../accession.ts';
import { harvester } from './harvester.ts';

const COMPLETE = { profile: 'complete: true\n' };

test('deleted records that just vanish are found under complete: true', async () => {
  const provider = await startProvider(6, { deletedRecord: 'no' });
  const accession = harvester(provider.url, COMPLETE);
  await accession.fetch();
  provider.records.delete(3);
  expect(await accession.fetch()).toMatchObject({ status: 0, skipped: 5, deleted: 1 });
});

test('withdrawn records that are not reported stay in an incremental harvest, and go with --again', async () => {
  const provider = await startProvider(6);
  const accession = harvester(provider.url, COMPLETE);
  await accession.fetch();
  provider.records.delete(3);
  provider.put(7, marc(7));
  expect(await accession.fetch()).toMatchObject({ status: 0, read: 1, created: 1 });
  expect(await accession.fetch('--again')).toMatchObject({ status: 0, skipped: 6, deleted: 1 });
});

test('deletions in a first harvest are skipped, and a bad record costs only itself', async () => {
  const provider = await startProvider(5);
  for (const id of [1, 2]) provider.delete(id);
  provider.put(3, marc(3, 'Q & A'));
  expect(await harvester(provider.url).fetch()).toMatchObject({ status: 3, created: 2, skipped: 2, rejected: 1 });
});

test('RDF is harvested with its changes and deletions, and a control character costs no record', async () => {
  const provider = await startProvider(4, { formats: { lod: RDF }, metadata: rdf });
  provider.put(3, rdf(3, 'Book\v3&#27;'), '2026-01-01T00:00:00Z');
  const accession = harvester(provider.url);
  expect(await accession.fetch()).toMatchObject({ status: 0, read: 4, created: 4 });
  for (const id of [1, 2]) provider.delete(id);
  provider.put(4, rdf(4, 'Book 4, revised'));
  expect(await accession.fetch()).toMatchObject({ status: 0, read: 3, deleted: 2, updated: 1 });
});

test('a harvest that fails or is killed loads nothing and keeps its bookmark, and the failure is told once', async () => {
  const [provider, webhook] = [await startProvider(1), await startWebhook()];
  const accession = harvester(provider.url, { env: { NOTIFY_URL: webhook.url } });
  await accession.fetch();
  for (const id of [2, 3, 4]) provider.put(id, marc(id));
  provider.now = '2026-06-01T00:00:00Z';

  provider.answer = ({ page }) => page === 2 && error('badResumptionToken');
  for (const _ of [1, 2]) expect((await accession.start('fetch')).status).toBe(1);
  provider.answer = ({ page, response }) => page === 2 && response.writeHead(200);
  provider.lists.length = 0;
  const running = accession.start('fetch');
  await eventually(() => provider.lists.length === 2);
  await running.kill();

  provider.answer = () => undefined;
  expect(await accession.fetch()).toMatchObject({ status: 0, read: 3, created: 3 });
  expect(webhook.texts()).toEqual([expect.stringMatching(/vendor.*badResumptionToken/)]);
  provider.answer = () => error('internal');
  await accession.start('fetch');
  expect(webhook.texts()).toHaveLength(2);
});

test.skipIf(!hasServer('mongodb'))('the bookmark is kept in MongoDB too', async () => {
  const [provider, { url, database }] = [await startProvider(3), await sharedServer('mongodb')];
  const accession = harvester(provider.url, { env: { MONGO_URI: url, MONGO_DATABASE: database } });
  await accession.fetch();
  provider.delete(2);
  expect(await accession.fetch()).toMatchObject({ status: 0, read: 1, deleted: 1 });
});

test('of an RDF record that comes twice in one harvest, only the later version counts', async () => {
  const provider = await startProvider(3, { formats: { lod: RDF }, metadata: rdf, statesSize: false });
  const withNote = (id) =>
    rdf(id, 'Draft').replace(
      '</dc:title>',
      '$&<dc:description rdf:parseType="Resource"><dc:title>Draft note</dc:title></dc:description>',
    );
  for (const id of [1, 3]) provider.put(id, withNote(id));
  const again = (id) =>
    `<record><header><identifier>oai:example.org:${id}</identifier></header><metadata>${rdf(id)}</metadata></record>`;
  provider.answer = ({ page, right }) => page === 2 && right.replace('<resumptionToken', `${again(1)}${again(3)}$&`);
  const accession = harvester(provider.url);
  const { exports } = await accession.json('fetch');
  expect(triplesOf(dumpsOf({ exports }).ttl).filter((line) => line.includes('/dc/terms/'))).toEqual(
    [1, 2, 3].map((id) => `<https://example.org/${id}> <http://purl.org/dc/terms/title> "Book ${id}" .`),
  );
});

test('a harvested RDF record loses the properties that its provider has dropped', async () => {
  const provider = await startProvider(1, { formats: { lod: RDF }, metadata: rdf });
  provider.put(1, rdf(1).replace('</dc:title>', '$&<dc:description>A draft</dc:description>'));
  const accession = harvester(provider.url);
  expect(dumpsOf(await accession.json('fetch')).ttl).toContain('A draft');
  provider.put(1, rdf(1));
  expect(dumpsOf(await accession.json('fetch')).ttl).not.toContain('A draft');
});
