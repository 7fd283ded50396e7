import { readSettings } from '@accession/config';
import { NO_COUNTS } from '@accession/jobs';
import { createLogger } from '@accession/logger';
import { jobStoreSettings, openJobStore } from '@accession/stores';
import { eventually, freePort, hasServer, sharedServer, temporaryFolder } from '@accession/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { aJob } from '../../jobs/test/fixtures.ts';
import { noticeSettings, openNotices } from '../src/index.ts';
import { messageFor, shortened } from '../src/message.ts';
import { startWebhook } from './webhook.ts';

async function setUp(given = {}) {
  const lines = [];
  const log = createLogger('test', { level: 'warn', output: { write: (line) => lines.push(line) } });
  const settings = readSettings(jobStoreSettings, [{ ACCESSION_DATA: temporaryFolder(), ...given }]);
  const jobs = await openJobStore(settings, { log, signal: new AbortController().signal, patienceMs: 10_000 });
  onTestFinished(() => jobs.close());
  const open = (NOTIFY_URL) => openNotices({ jobs, log }, readSettings(noticeSettings, [{ NOTIFY_URL }]));
  const end = ({ id }, counts, error = null) =>
    jobs.update(id, (job) => ({ ...job, state: error ? 'ERROR' : 'DONE', counts: { ...NO_COUNTS, ...counts }, error }));
  return { jobs, open, end, logged: () => lines.join('') };
}

const STORES = {
  SQLite: async () => ({}),
  ...(hasServer('mongodb') && {
    async MongoDB() {
      const { url, database } = await sharedServer('mongodb');
      return { MONGO_URI: url, MONGO_DATABASE: database };
    },
  }),
};

describe.each(Object.entries(STORES))('on %s', (_, place) => {
  test('three watchers tell once of each job that fails or rejects, and of no other', async () => {
    const [{ jobs, open, end }, webhook] = [await setUp(await place()), await startWebhook()];
    const add = (id, given = {}, createdAt = new Date().toISOString()) => jobs.add(aJob(given, { id, createdAt }));
    await end(await add('before'), { rejected: 1 });
    const slow = await add('slow', {}, '2020-01-01T00:00:00.000Z');
    const watchers = await Promise.all([1, 2, 3].map(() => open(webhook.url)));
    await end(await add('good'), { created: 5 });
    await end(await add('preview', { dryRun: true }), { rejected: 1 });
    await end(await add('long', {}, '2020-01-01T00:00:00.000Z'), { unknown: 1 });
    await end(await add('broken'), {}, { status: 400, message: 'the zip is cut off' });
    await eventually(() => webhook.messages.length >= 2);
    await end(slow, { created: 1200, rejected: 3 });
    await Promise.all(watchers.map((watcher) => watcher.close()));
    await (await open(webhook.url)).close();

    expect(webhook.texts().sort()).toEqual([
      'Accession: job broken of vendor (a.zip) failed: the zip is cut off',
      'Accession: job long of vendor (a.zip) left records in doubt: 1 unknown. "accession outcomes long --status unknown" gives the reasons.',
      'Accession: job slow of vendor (a.zip) rejected records: 1,200 created, 3 rejected. "accession outcomes slow --status rejected" gives the reasons.',
    ]);
  });
});

test('a failure is told once however often it is retried, and again after it has been over', async () => {
  const [{ open }, webhook] = [await setUp(), await startWebhook()];
  for (const step of ['down', 'still down', 'over', 'down again']) {
    const notices = await open(webhook.url);
    await (step === 'over' ? notices.endTrouble('fetch gpo') : notices.tellTrouble('fetch gpo', step));
    await notices.close();
  }
  expect(webhook.texts()).toEqual(['Accession: down', 'Accession: down again']);
});

test('a notice that did not get through is sent by the next process, and the log does not show the URL', async () => {
  const [{ open, logged }, busy, webhook] = [await setUp(), await startWebhook(429), await startWebhook()];
  const notices = await open(`http://user:SECRET@127.0.0.1:${await freePort()}/SECRET`);
  await notices.tell('3 rejected');
  await notices.close();
  for (const { url } of [busy, webhook, webhook]) await (await open(url)).close();
  expect(webhook.texts()).toEqual(['Accession: 3 rejected']);
  expect(logged()).toMatch(/ECONNREFUSED.*status 429/s);
  expect(logged()).not.toMatch(/SECRET|127\.0/);
});

test.each([
  [404, 'status 404'],
  [307, 'status 307'],
  [0, 'no answer'],
])('after the answer %i, a notice goes to the log and is not sent again', async (status, reason) => {
  const [{ open, logged }, webhook] = [await setUp(), await startWebhook(status)];
  const notices = await open(webhook.url);
  await notices.tell('3 rejected');
  await notices.close();
  await (await open(webhook.url)).close();
  expect(webhook.messages).toHaveLength(1);
  expect(logged()).toContain(`${reason}; this notice is not tried again: 3 rejected`);
});

test('a wrong NOTIFY_URL is refused without being shown', () => {
  expect(() => readSettings(noticeSettings, [{ NOTIFY_URL: 'hooks.example.org/T0/B0/key' }])).toThrow(
    /^NOTIFY_URL is wrong \(its value is secret\)/,
  );
});

test('Slack gets a text, and any other webhook also the card that Teams needs', () => {
  const slack = messageFor(new URL('https://hooks.slack.com/services/x'), 'R&D');
  expect(slack).toMatchObject({ text: 'Accession: R&amp;D', mrkdwn: false });
  expect(slack).not.toHaveProperty('attachments');
  const body = [{ type: 'RichTextBlock', inlines: [{ type: 'TextRun', text: 'Accession: R&D' }] }];
  expect(messageFor(new URL('https://example.org/workflows/x'), 'R&D')).toMatchObject({
    type: 'message',
    attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive', content: { type: 'AdaptiveCard', body } }],
  });
});

test("a file's name makes no mention and no link, and reads as it was", () => {
  const name = '<!channel> <@U1> @here <at>All</at> [pay](https://example.org) www.example.org';
  const message = messageFor(new URL('https://example.org/'), name);
  expect(JSON.stringify(message)).not.toMatch(/<[!@a/]|@\w|\]\(|:\/\/|www\./);
  expect(message.attachments[0].content.body[0].inlines[0].text.replaceAll('\u200b', '')).toBe(`Accession: ${name}`);
});

test('a notice is one short line with no password', () => {
  expect(shortened('ftp://me:secret@example.org\r\n\tis away')).toBe('ftp://***@example.org is away');
  expect(shortened('x'.repeat(100_000))).toHaveLength(801);
});
