// What must hold up neither a job nor its source: a stray message, a job that breaks its importers, a frozen importer.
import { setTimeout as sleep } from 'node:timers/promises';
import { abort, queueOf } from '@accession/jobs';
import { collect, eventually, hasServer, sharedServer } from '@accession/testing';
import { describe, expect, test } from 'vitest';
import { catalogueTarget } from '../src/index.ts';
import { embedded, marc, withMethods } from './embedded.ts';

const books = (count) => Array.from({ length: count }, (_, index) => marc(`${index}`, `Book ${index}`));
const targetWith = ({ jobs, catalogue, settings }, methods) =>
  catalogueTarget({ jobs, catalogue: withMethods(catalogue, methods) }, settings);

const PLACES = [
  ['embedded', true, async () => ({})],
  [
    'on the servers',
    ['mongodb', 'rabbitmq', 'virtuoso'].every(hasServer),
    async () => {
      const [mongo, rabbit, virtuoso] = await Promise.all(['mongodb', 'rabbitmq', 'virtuoso'].map(sharedServer));
      const catalogue = { MU_SPARQL_ENDPOINT: virtuoso.url, CATALOGUE_GRAPH: virtuoso.graph };
      return { MONGO_URI: mongo.url, MONGO_DATABASE: mongo.database, AMQP_URL: rabbit.url, ...catalogue };
    },
  ],
];

for (const [name, isThere, place] of PLACES) {
  describe.skipIf(!isThere)(name, () => {
    test.each([
      ['loads', (job) => job, 'created'],
      ['is aborted', abort, 'skipped'],
    ])('a stray message is set aside, and the job %s as if it had not come', async (_, transition, status) => {
      const importer = await embedded({ ...(await place()), CHUNK_SIZE: '2' });
      const job = await importer.enqueue(books(3));
      const [queue, [first, ...rest]] = [queueOf(job, 'UPSERT'), job.messages];
      const hello = { headers: {}, body: Buffer.from('hello') };
      await importer.queue.remove(queue);
      await importer.queue.declare(queue);
      await importer.queue.send(queue, [hello, hello, first, { ...rest[0], body: hello.body }, ...rest]);
      await importer.jobs.update(job.id, transition);
      await importer.run();

      expect(await importer.statuses(job)).toEqual(Array(3).fill(status));
      expect(await importer.queue.depth(queue)).toBeUndefined();
      const consumer = await importer.queue.consume('accession.set-aside', { messages: 100, bytes: 1 << 20 });
      const aside = (await consumer.take()).filter(({ headers }) => headers.from === queue);
      await consumer.close();
      expect(aside.map(({ body }) => Buffer.from(body).toString())).toEqual(Array(3).fill('hello'));
    });

    test('an importer that wakes from a freeze just before its write changes nothing', async () => {
      // A broker would drop a consumer that is really frozen, and this one's connection lives on.
      const importer = await embedded({ ...(await place()), AMQP_URL: undefined });
      await importer.load([marc('1', 'Edda')]);
      const first = await importer.enqueue([marc('1', 'Edda, older'), marc('2', 'Beowulf')]);
      let wake;
      const apply = async (...args) => {
        await new Promise((resolve) => (wake = resolve));
        return importer.catalogue.apply(...args);
      };
      let holder;
      const leases = withMethods(importer.jobs.leases, {
        take(name, own, ms) {
          holder = own;
          return importer.jobs.leases.take(name, own, ms);
        },
      });
      const frozen = importer.run({
        jobs: withMethods(importer.jobs, { leases }),
        target: targetWith(importer, { apply }),
      });
      await eventually(() => wake !== undefined);
      await importer.jobs.leases.release('source:vendor', holder);

      // The later job puts back just what the frozen plan expects to find.
      await importer.load([marc('1', 'Edda'), marc('2', 'Beowulf', { status: 'd' })]);
      const held = await importer.held();
      wake();
      await frozen;
      expect([await importer.statuses(first), await importer.held()]).toEqual([['updated', 'created'], held]);
      expect(held).toEqual([expect.not.stringContaining('older')]);
    });
  });
}

/** Claims the job as that many importers would that died at once. */
async function dieAt({ jobs }, job, times) {
  for (let death = 0; death < times; death++) await jobs.ledger.claim(job.id, 'UPSERT', `dead ${death}`);
}

test('a job that has killed four importers is still loaded', async () => {
  const importer = await embedded();
  const job = await importer.enqueue(books(2));
  await dieAt(importer, job, 4);
  await importer.run();
  expect(await importer.statuses(job)).toEqual(['created', 'created']);
});

test('one that has killed five is given up, with its records kept as rejects, and the next job loads', async () => {
  const importer = await embedded();
  const job = await importer.enqueue(books(2));
  await dieAt(importer, job, 5);
  expect(await importer.load(books(1))).toMatchObject([{ status: 'created' }]);
  expect(await importer.jobs.get(job.id)).toMatchObject({
    state: 'ERROR',
    error: { message: expect.stringContaining('broke off 5 times') },
  });
  const rejected = { status: 'rejected', notAtFault: true, original: { syntax: 'iso2709' } };
  expect(await collect(importer.jobs.ledger.rows(job.id))).toMatchObject([rejected, rejected]);
});

test('it is tried all the same for the person who asks for it', async () => {
  const importer = await embedded();
  const job = await importer.enqueue(books(1));
  await dieAt(importer, job, 9);
  await importer.run({}, { insistOn: job.id });
  expect(await importer.statuses(job)).toEqual(['created']);
});

test('one whose messages kill even then ends without reading them', async () => {
  const importer = await embedded();
  const job = await importer.enqueue(books(2));
  await dieAt(importer, job, 7);
  await importer.run({ queue: withMethods(importer.queue, { consume: () => expect.unreachable() }) });
  expect((await importer.jobs.get(job.id)).error.message).toContain(
    `2 of its records could not even be read, and stay in the queue UPSERT.${job.id}`,
  );
  expect(await importer.queue.depth(queueOf(job, 'UPSERT'))).toBe(2);
});

test.each([
  ['before', ['created', 'rejected', 'rejected'], 1],
  ['after', ['created', 'created', 'rejected'], 2],
])(
  'a chunk that always fails %s its write ends its job, and the ledger says what the catalogue got',
  async (moment, statuses, held) => {
    const importer = await embedded({ CHUNK_SIZE: '1' });
    const job = await importer.enqueue(books(3));
    const apply = async (source, changes, write) => {
      const isBad = changes[0]?.id === '1';
      const refusals = isBad && moment === 'before' ? [] : await importer.catalogue.apply(source, changes, write);
      if (isBad) throw new RangeError('Invalid string length');
      return refusals;
    };
    await importer.run({ target: targetWith(importer, { apply }) });
    expect([await importer.statuses(job), await importer.catalogue.count()]).toEqual([statuses, held]);
    expect(await importer.load([marc('next', 'Edda')])).toMatchObject([{ status: 'created' }]);
  },
);

test('a store that keeps failing is not held against the job', async () => {
  const importer = await embedded();
  const job = await importer.enqueue(books(1));
  for (let round = 0; round < 6; round++) {
    const stop = new AbortController();
    const apply = () =>
      sleep(0)
        .then(() => stop.abort())
        .then(() => Promise.reject(new Error('the disk is full')));
    await importer.run({ target: targetWith(importer, { apply }) }, { signal: stop.signal });
  }
  await importer.run();
  expect(await importer.statuses(job)).toEqual(['created']);
});
