import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, freePort, runApp, startKoha, temporaryFolder } from '@accession/testing';
import { expect, onTestFinished, test } from 'vitest';
import { startWebhook } from '../../../packages/notices/test/webhook.ts';
import { book, books, installation } from './accession.ts';

async function withKoha(env = {}) {
  const koha = await startKoha();
  onTestFinished(koha.stop);
  const here = installation({ KOHA_PASSWORD: koha.password, ...env });
  mkdirSync(join(here.data, 'config', 'destinations'), { recursive: true });
  const login = 'user: accession\npasswordEnv: KOHA_PASSWORD';
  const configure = (lines) =>
    writeFileSync(
      join(here.data, 'config', 'destinations', 'ils.yaml'),
      `type: koha\nurl: ${koha.url}\nsources: all\n${login}\nperSecond: 1000\n${lines}\n`,
    );
  configure('deletes: delete');
  return { ...here, koha, records: koha.biblios.records, configure };
}

test('a destination starts when it is named, and then gets each job, with receipts in summary and trace', async () => {
  const { start, json, run, write, koha, records } = await withKoha();
  await run(write('first.mrc', books(5)), '--source', 'shop');
  expect(await json('send', 'ils', '--limit', '1')).toMatchObject({
    destinations: [{ name: 'ils', stored: 1, rejected: 0, unknown: 0, behind: 4 }],
    status: 0,
  });
  expect((await start('send')).stdout).toBe('ils: not started; "accession send ils" sends to it\n');
  expect((await start('send', 'ils')).stdout).toBe('ils: 4 stored (4 created)\n');

  koha.biblios.locked.add(2);
  const second = Buffer.concat([book(1, 'Book 1 revised'), book(2, 'Book 2 revised')]);
  const { stdout, status } = await start('run', write('second.mrc', second), '--source', 'shop');
  expect(stdout).toContain('\n  at ils: 1 stored, 1 rejected\n');
  expect(stdout).toContain('\n    rejected: shop.2: Koha answered 403');
  expect(status).toBe(3);
  expect((await start('trace', 'shop.2')).stdout).toMatch(/at ils, .*: stored as 2\n.*at ils, .*: rejected: Koha/s);

  await koha.stop();
  const removal = await json('remove', 'shop');
  expect(removal).toMatchObject({
    status: 0,
    destinations: [{ behind: 5, error: expect.stringContaining('reached') }],
  });
  await koha.start();
  expect(await start('send')).toMatchObject({ status: 1, stdout: expect.stringContaining('--allow deletions') });
  expect(records.size).toBe(5);
  expect([(await start('send', '--allow', 'deletions')).status, records.size]).toEqual([0, 0]);
});

test('serve sends what the inbox gets', async () => {
  const { start, data, records } = await withKoha();
  expect((await start('send', 'ils')).stdout).toBe('ils: up to date\n');
  mkdirSync(join(data, 'inbox', 'shop'), { recursive: true });
  writeFileSync(join(data, 'inbox', 'shop', 'first.mrc'), books(3));
  const serving = start('serve', '--port', String(await freePort()), '-DWATCH_SETTLE_SECONDS=1');
  await eventually(() => expect(serving.stderr()).toContain('sent to ils: 3 stored'));
  expect([(await serving.kill('SIGTERM')).status, records.size]).toEqual([0, 3]);
});

test('send, run and the service tell of rejects, once of an outage, and of deletions that wait', async () => {
  const webhook = await startWebhook();
  const { start, run, write, koha, data } = await withKoha({ NOTIFY_URL: webhook.url });
  await run(write('first.mrc', books(2)), '--source', 'shop');
  await start('send', 'ils');
  koha.biblios.locked.add(2);
  await start('run', write('second.mrc', book(2, 'Book 2 revised')), '--source', 'shop');
  await koha.stop();
  await start('send');
  expect(webhook.messages.length).toBe(2);
  await start('remove', 'shop');
  await koha.start();
  runApp('forwarder', ['--data', data], { env: { NOTIFY_URL: webhook.url, KOHA_PASSWORD: koha.password } });
  await eventually(() => webhook.messages.length > 2);
  expect(webhook.texts()).toEqual([
    expect.stringContaining('ils rejected 1 record, such as shop.2: Koha answered 403'),
    expect.stringMatching(/the send to ils failed: .* cannot be reached/),
    expect.stringContaining('the send to ils waits: 2 of its 2 records would be deleted'),
  ]);
});

test('a relative folder starts at OUTBOX_DIR', async () => {
  const outbox = temporaryFolder();
  const { start, run, write, data } = installation({ OUTBOX_DIR: outbox });
  mkdirSync(join(data, 'config', 'destinations'), { recursive: true });
  writeFileSync(join(data, 'config', 'destinations', 'alma.yaml'), 'type: files\nfolder: sets\nsources: all\n');
  await start('send', 'alma');
  await run(write('first.mrc', books(1)));
  expect(readdirSync(join(outbox, 'sets'))).toEqual(['alma-000001-bibliographic-new-0001.mrc', 'alma-000001.json']);
});

test('a wrong file or name is refused before any work begins', async () => {
  const { start, write, configure } = await withKoha();
  expect(await start('send', 'isl')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no destination "isl"'),
  });
  configure('');
  expect(await start('run', write('first.mrc', books(1)))).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/ils\.yaml, line 1: "deletes" is missing: .* like deletes: suppress/),
  });
});
