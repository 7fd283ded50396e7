import { appendFileSync } from 'node:fs';
import { abort, queueOf } from '@accession/jobs';
import { expect, test, vi } from 'vitest';
import { zipOf } from '../../../../packages/archives/test/zip-writer.ts';
import { marc, openStores, queued } from './stores.ts';

const TWO = marc(['1', 'Kalevala'], ['2', 'Beowulf']);
const MANY = marc(...Array.from({ length: 2500 }, (_, n) => [`${n}`, 'Kalevala']));

test('a delivery becomes a ready job whose items are numbered from 1', async () => {
  const { job, items } = await queued({
    'a.ttl': '<urn:s> <urn:p> 1 .',
    'march/b.mrc': TWO,
    'inner.zip': zipOf([{ name: 'c.mrc', content: marc(['3', 'Edda']) }]),
    '__MACOSX/march/._b.mrc': TWO,
    'README.txt': 'Four records.',
  });
  expect(job).toMatchObject({ state: 'IN_QUEUE', origin: { name: 'delivery' }, total: 4 });
  expect(job.origin.entries).toEqual({ read: 3, ignored: 2, ignoredNames: ['__MACOSX/march/._b.mrc', 'README.txt'] });
  expect(items.map(({ sequence, position, record }) => [sequence, position.entry, position.number, record.id])).toEqual(
    [
      [1, 'march/b.mrc', 1, '1'],
      [2, 'march/b.mrc', 2, '2'],
      [3, 'inner.zip › c.mrc', 1, '3'],
      [4, 'a.ttl', 1, 'urn:s'],
    ],
  );
});

test('an unreadable record takes a position, and is in the splitter report', async () => {
  const { job, items } = await queued(Buffer.concat([TWO, marc(['3', 'Edda']).subarray(0, 40)]));
  expect(items[2]).toMatchObject({
    kind: 'rejected',
    position: { entry: null, number: 3 },
    original: { syntax: 'iso2709' },
  });
  expect(job.origin.unreadable).toEqual({ count: 1, first: [{ sequence: 3, reason: items[2].reason }] });
});

test.each([
  ['DONE', {}, true],
  ['DONE', { again: true }, false],
  ['DONE', { request: { dryRun: true } }, false],
  ['ERROR', {}, false],
  ['ABORT', {}, false],
])('after a job in %s, the same delivery with %j is a repeat: %s', async (state, options, repeat) => {
  const { deliver, jobs } = await openStores();
  const { job } = await deliver(TWO, options);
  await jobs.update(job.id, (stored) => ({ ...stored, state, parts: { UPSERT: { ...stored.parts.UPSERT, state } } }));
  const second = await deliver(TWO, options);
  expect([second.repeat, second.job.id === job.id]).toEqual([repeat, repeat]);
});

test('two extractors that take one delivery together queue it once', async () => {
  const { deliver, itemsOf } = await openStores();
  const [first, second] = await Promise.all([deliver(TWO), deliver(undefined, { again: true })]);
  expect(second).toEqual({ job: first.job, repeat: false });
  expect(await itemsOf(first.job)).toHaveLength(2);
});

async function interrupted(stores) {
  const stop = new AbortController();
  const onProgress = ({ step }) => step === 'sending' && stop.abort(new Error('stopped'));
  await expect(stores.deliver(MANY, { signal: stop.signal, onProgress })).rejects.toThrow('stopped');
  const [job] = await stores.jobs.list();
  expect(job.state).toBe('QUEUEING');
  expect(await stores.itemsOf(job)).not.toEqual([]);
  return job;
}

test('an interrupted queueing starts over in the same job', async () => {
  const stores = await openStores();
  const { id } = await interrupted(stores);
  const { job } = await stores.deliver(MANY);
  expect(job).toMatchObject({ id, state: 'IN_QUEUE', total: 2500 });
  expect((await stores.itemsOf(job)).map(({ sequence }) => sequence)).toEqual(
    Array.from({ length: 2500 }, (_, n) => n + 1),
  );
});

test('an interrupted queueing that was then aborted leaves no queue behind', async () => {
  const stores = await openStores();
  const first = await interrupted(stores);
  await stores.jobs.update(first.id, abort);
  expect((await stores.deliver(MANY)).job.id).not.toBe(first.id);
  expect(await stores.queue.depth(queueOf(first, 'UPSERT'))).toBeUndefined();
});

test('a fault of the queue is thrown, and does not fail the job', async () => {
  const { deliver, jobs, queue } = await openStores();
  vi.spyOn(queue, 'send').mockRejectedValue(new Error('the broker is away'));
  await expect(deliver(TWO)).rejects.toThrow('the broker is away');
  expect(await jobs.list()).toMatchObject([{ state: 'QUEUEING' }]);
});

test('a message that the broker refuses is rejected by name', async () => {
  const { deliver, itemsOf, queue } = await openStores();
  const send = queue.send.bind(queue);
  vi.spyOn(queue, 'send').mockImplementationOnce(async (name, [first]) => {
    await send(name, [first]);
    return [{ index: 1, reason: 'too large' }];
  });
  const items = await itemsOf((await deliver(TWO)).job);
  expect(items).toMatchObject([
    { kind: 'record' },
    { kind: 'rejected', sequence: 2, key: { id: '2' }, reason: 'the queue refused it: too large' },
  ]);
});

const flipped = zipOf([
  { name: 'a.mrc', content: TWO },
  { name: 'b.ttl', content: '<urn:s> <urn:p> "one" .' },
]);
flipped[flipped.indexOf('one')] ^= 1;

test.each([
  ['a flipped byte', flipped, /^delivery › b\.ttl: /],
  ['the text 123', '123', /^delivery holds no records: it seems to be a list of ids/],
  ['nothing', '', /^delivery holds no records: it is empty/],
  ['no entries', {}, /^delivery holds no records: it is empty/],
  ['only other files', { 'a.pdf': '%PDF-1.4', 'b.ttl': '@prefix a: <urn:> .' }, /found none in a\.pdf, b\.ttl$/],
])('a delivery with %s fails its job, and nothing is queued', async (_, content, message) => {
  const { job, items } = await queued(content);
  expect(job).toMatchObject({ state: 'ERROR', total: 0, error: { message: expect.stringMatching(message) } });
  expect(items).toEqual([]);
});

test('a file that changes while it is read fails its job', async () => {
  const { deliver, path } = await openStores();
  const onProgress = vi.fn().mockImplementationOnce(() => appendFileSync(path, TWO));
  expect((await deliver(TWO, { onProgress })).job.error.message).toContain('changed while it was being read');
});
