import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { readSettings } from '@accession/config';
import { createLogger } from '@accession/logger';
import type { Message } from '@accession/queue';
import { expect, test } from 'vitest';
import { zipOf } from '../../../../packages/archives/test/zip-writer.ts';
import { takeAll } from '../../src/deliveries/intake.ts';
import { BATCH_ENTRIES } from '../../src/raw/batches.ts';
import { rawMode } from '../../src/raw/raw-mode.ts';
import { rawSettings } from '../../src/raw/settings.ts';
import { filesIn, folderWith } from './folders.ts';

/** Runs raw mode with a sender that keeps what it is given, and can fail after storing a batch. */
async function extract(folder: string, { settings = {}, failAtBatch = 0, refuse = '' } = {}) {
  const sent: Message[] = [];
  const lines: string[] = [];
  const results = [];
  let batches = 0;
  const send = async (_queue: string, messages: Message[]) => {
    sent.push(...messages);
    if (++batches === failAtBatch) throw new Error('the broker has gone');
    return messages.flatMap(({ body }, index) => (String(body) === refuse ? [{ index, reason: 'too large' }] : []));
  };
  const log = createLogger('test', { level: 'error', output: { write: (line) => lines.push(JSON.parse(line).msg) } });
  const { signal } = new AbortController();
  const sender = { send, declare: async () => {}, close: async () => {} };
  const handle = rawMode({ sender, log }, readSettings(rawSettings, [settings]), signal);
  const intake = { paths: [folder], handle, leaseSeconds: 30, log, signal, onResult: (one) => results.push(one) };
  const error = await takeAll(intake).catch((error) => error);
  return { sent, bodies: sent.map(({ body }) => String(body)), lines, results, error };
}

const numbered = (count: number, text = '') =>
  zipOf(Array.from({ length: count }, (_, index) => ({ name: `${index}.xml`, content: `${text}${index}` })));

test('each file entry is sent in order; folders are left out, and an archive inside goes as it is', async () => {
  const inner = numbered(1);
  const zip = zipOf([{ name: 'z', content: 'first' }, { name: 'folder/' }, { name: 'in.zip', content: inner }]);
  const { sent } = await extract(folderWith({ 'a.zip': zip }));
  expect(sent.map(({ body }) => body)).toEqual([Buffer.from('first'), inner]);
});

test('names are escaped only where a URI could not hold them', async () => {
  const zip = zipOf([{ name: 'é/a b#1%.xml' }, { name: 'a%20b+(c).xml' }]);
  const { sent } = await extract(folderWith({ 'my file.zip': zip }));
  expect(sent.map(({ headers }) => headers['rmap.harvest.record.src'])).toEqual([
    'file:my%20file.zip#é/a%20b%231%25.xml',
    'file:my%20file.zip#a%20b+(c).xml',
  ]);
});

test('grep sends only the entries that hold its text, in any letter case', async () => {
  const zip = zipOf(['a ÄRZTE b', 'arzte', 'ärzte'].map((content) => ({ name: 'x', content })));
  const { bodies, results } = await extract(folderWith({ 'a.zip': zip }), { settings: { grep: 'Ärzte' } });
  expect(bodies).toEqual(['a ÄRZTE b', 'ärzte']);
  expect(results[0].summary).toBe('2 sent to rmap.harvest.xml.zip, 1 ignored, 0 rejected');
});

test("an entry over our limit or the broker's is rejected by name and kept, and the others are sent", async () => {
  const contents = ['one', '0123456789'.repeat(100_000), 'refused', 'x'.repeat(10)];
  const zip = zipOf(contents.map((content, i) => ({ name: `../${i}`, content })));
  const data = folderWith({});
  const options = { settings: { MAX_RECORD_BYTES: '10', ACCESSION_DATA: data }, refuse: 'refused' };
  const { lines, results } = await extract(folderWith({ 'a.zip': zip }), options);
  const kept = filesIn(join(data, 'rejects')).map((name) => join(data, 'rejects', name));
  expect(kept.map((path) => readFileSync(path, 'utf8'))).toEqual(contents.slice(1, 3));
  expect(lines).toEqual([
    `a.zip › ../1 is rejected: it is over 10 B (MAX_RECORD_BYTES). It is kept as ${kept[0]}`,
    `a.zip › ../2 is rejected: too large. It is kept as ${kept[1]}`,
  ]);
  expect(results).toMatchObject([
    { someRejected: true, summary: expect.stringMatching(/^2 sent.*2 rejected and kept/) },
  ]);
});

test('a delivery keeps its name if a refused entry cannot be kept', async () => {
  const [folder, data] = [folderWith({ 'a.zip': numbered(1) }), folderWith({ rejects: 'a file' })];
  await extract(folder, { settings: { ACCESSION_DATA: data }, refuse: '0' });
  expect(filesIn(folder)).toContain('a.zip');
});

test('nothing is sent from an archive whose last entry is damaged', async () => {
  const zip = numbered(2 * BATCH_ENTRIES, 'text ');
  zip[zip.lastIndexOf('text ')] ^= 1;
  const folder = folderWith({ 'a.zip': zip });
  const { sent, lines } = await extract(folder);
  expect([sent, filesIn(folder)]).toEqual([[], ['a.zip']]);
  expect(lines).toEqual([expect.stringContaining(`a.zip › ${2 * BATCH_ENTRIES - 1}.xml: it is damaged`)]);
});

test.each([
  ['123', 'is not an archive'],
  ['', 'is not an archive'],
  [zipOf([]), 'no file in it'],
])('a delivery with no entry is an error, case %#', async (content, reason) => {
  const { results } = await extract(folderWith({ 'a.zip': content }));
  expect(results).toMatchObject([{ kind: 'failed', reason: expect.stringContaining(reason) }]);
});

test('a single compressed file is one entry', async () => {
  const { sent } = await extract(folderWith({ 'a.xml.gz': gzipSync('<a/>') }));
  expect(sent).toMatchObject([{ body: Buffer.from('<a/>'), headers: { 'rmap.harvest.record.id': 'file:a.xml' } }]);
});

test.each([1, 2, 3])('after a failure in batch %i, a rerun repeats only that batch, unchanged', async (failAtBatch) => {
  const count = 2 * BATCH_ENTRIES + 5;
  const folder = folderWith({ 'a.zip': numbered(count) });
  const first = await extract(folder, { failAtBatch });
  expect(first.error.message).toBe('the broker has gone');
  const second = await extract(folder);

  const confirmed = (failAtBatch - 1) * BATCH_ENTRIES;
  expect(second.bodies).toEqual(Array.from({ length: count - confirmed }, (_, index) => `${confirmed + index}`));
  expect(second.sent.slice(0, BATCH_ENTRIES)).toEqual(first.sent.slice(confirmed));
  expect(new Set([...first.sent, ...second.sent].map(({ id }) => id)).size).toBe(count);
  expect(second.results[0].summary).toMatch(`${count} sent`);
  expect(filesIn(folder)).toEqual(['a.zip.done']);
});

test.each([
  ['the file has other bytes', { 'a.zip': numbered(BATCH_ENTRIES + 1, 'new ') }, {}],
  ['the queue is another', {}, { 'jms.queue.dest': 'other' }],
])('a rerun starts over if %s', async (_, files, settings) => {
  const folder = folderWith({ 'a.zip': numbered(BATCH_ENTRIES + 1) });
  await extract(folder, { failAtBatch: 2 });
  expect((await extract(folderWith(files, folder), { settings })).sent).toHaveLength(BATCH_ENTRIES + 1);
});

test('a delivery that is renamed back is sent again', async () => {
  const folder = folderWith({ 'a.zip': numbered(2) });
  await extract(folder);
  renameSync(join(folder, 'a.zip.done'), join(folder, 'a.zip'));
  expect((await extract(folder)).bodies).toEqual(['0', '1']);
});
