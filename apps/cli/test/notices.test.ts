import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, runApp } from '@accession/testing';
import { expect, test } from 'vitest';
import { startWebhook } from '../../../packages/notices/test/webhook.ts';
import { book, books, installation } from './accession.ts';
import { serving } from './serving.ts';

const withOneBad = (first) => Buffer.concat([books(2, first), book(first + 2).subarray(0, 40)]);

test('run and serve on one data folder tell once of each job with rejects', async () => {
  const webhook = await startWebhook();
  const accession = installation({ NOTIFY_URL: webhook.url });
  const { putInInbox, server } = await serving({ accession });
  const { status } = await accession.start('run', accession.write('a.mrc', withOneBad(1)), '--source', 'gpo');
  expect([status, webhook.messages.length]).toEqual([3, 1]);
  putInInbox('ebsco/b.mrc', withOneBad(4));
  await eventually(() => webhook.messages.length > 1);
  await server.kill('SIGTERM');
  expect(webhook.texts()).toEqual([
    expect.stringMatching(/of gpo \(a\.mrc\) rejected records: 2 created, 1 rejected/),
    expect.stringMatching(/of ebsco \(b\.mrc\) rejected records: 2 created, 1 rejected/),
  ]);
});

test('the extractor tells of a job that fails, and the importer of one that rejects', async () => {
  const webhook = await startWebhook();
  const { cwd, write } = installation();
  const options = { cwd, env: { NOTIFY_URL: webhook.url, TARGET: 'catalogue' } };
  await runApp('extractor', ['--records', write('a.zip', 'PK\x03\x04 cut'), write('b.mrc', withOneBad(1))], options);
  expect(webhook.texts()).toEqual([expect.stringContaining('(a.zip) failed')]);
  runApp('importer', [], options);
  await eventually(() => webhook.messages.length > 1);
  expect(webhook.texts()[1]).toContain('(b.mrc) rejected records');
});

test('serve tells once of a source that waits for its profile', async () => {
  const webhook = await startWebhook();
  const accession = installation({ NOTIFY_URL: webhook.url });
  mkdirSync(join(accession.data, 'config/sources'), { recursive: true });
  const setProfile = (text) => writeFileSync(join(accession.data, 'config/sources/gpo.yaml'), text);
  setProfile('complete: perhaps');
  const { putInInbox, api } = await serving({ accession });
  putInInbox('gpo/a.mrc', books(2));
  await eventually(() => webhook.messages.length > 0);
  setProfile('complete: false');
  await eventually(async () => (await api('/jobs')).jobs[0]?.state === 'DONE');
  expect(webhook.texts()).toEqual([expect.stringMatching(/deliveries of gpo wait: .*line 1: "complete" is wrong/)]);
});
