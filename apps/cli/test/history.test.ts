import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { hasServer, hasTool, sharedServer, startServer } from '@accession/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { book, books, dumpsOf, installation, triplesOf } from './accession.ts';

const turtle = (...lines) => `@prefix : <https://example.org/> .\n${lines.join('\n')}\n`;
const steady = Array.from({ length: 5 }, (_, n) => `:steady${n} :name "Steady" .`);

/** B changes one record of A, deletes one and adds one. */
const CASES = {
  MARC: {
    a: books(6),
    b: Buffer.concat([book(1, 'Book 1, revised'), book(2, 'Withdrawn', 'd'), book(7)]),
    flags: [],
    counts: { read: 3, created: 1, updated: 1, deleted: 1 },
  },
  'MARC with --complete': {
    a: books(6),
    b: Buffer.concat([book(1, 'Book 1, revised'), books(5, 3)]),
    flags: ['--complete'],
    counts: { read: 7, created: 1, updated: 1, deleted: 1, skipped: 4 },
  },
  'RDF with --complete': {
    a: turtle(':a :name "A" ; :place [ :name "Turku" ] ; :year 1850 .', ':b :name "B" .', ...steady),
    b: turtle(':a :name "A" ; :place [ :name "Åbo" ] .', ':c :name "C" .', ...steady),
    flags: ['--complete'],
    counts: { read: 8, created: 1, updated: 1, deleted: 1, skipped: 5 },
  },
};

const FLAGS_BY_FILE = {
  'created.mrc': [],
  'updated.mrc': [],
  'deleted.mrc': [],
  'records-to-replace.nt': ['--replace'],
  'records-to-delete.nt': ['--operation', 'DELETE'],
};

async function previewLoadAndUndo({ run, json, write, events }, { a, b, flags, counts }, source = 'default') {
  const afterA = await run(write('a', a), '--source', source);
  const eventsAfterA = events();
  const preview = await run(write('b', b), '--source', source, ...flags, '--dry-run');
  expect(events()).toEqual(eventsAfterA);
  const afterB = await run('b', '--source', source, ...flags);
  expect(afterB.counts).toMatchObject(counts);
  expect(preview.counts).toEqual(afterB.counts);

  const undone = await json('undo', afterB.id);
  expect(dumpsOf(undone)).toEqual(afterA.dumps);

  for (const { path } of (await json('changes', afterB.id)).files) {
    const flags = FLAGS_BY_FILE[basename(path)];
    if (flags) expect((await run(path, '--source', source, ...flags)).status).toBe(0);
  }
  expect((await run()).dumps).toEqual(afterB.dumps);
  return [afterA, afterB].map(({ counts, dumps }) => ({ counts, dumps }));
}

test.each(Object.keys(CASES))(
  '%s: a dry run foretells B, an undo gives A back, and the changes give B again',
  async (name) => {
    expect(await previewLoadAndUndo(installation(), CASES[name])).toHaveLength(2);
  },
);

describe.skipIf(!['mongodb', 'rabbitmq', 'virtuoso'].map(hasServer).every(Boolean))(
  'on MongoDB, RabbitMQ and Virtuoso',
  () => {
    test('all of that holds too, with the same counts and dumps as with no server', { timeout: 400_000 }, async () => {
      // A catalogue has its store to itself.
      const [mongo, rabbit, virtuoso] = await Promise.all([
        sharedServer('mongodb'),
        sharedServer('rabbitmq'),
        startServer('virtuoso'),
      ]);
      onTestFinished(() => virtuoso.stop());
      const distributed = installation({
        MONGO_URI: mongo.url,
        MONGO_DATABASE: mongo.database,
        AMQP_URL: rabbit.url,
        MU_SPARQL_ENDPOINT: virtuoso.url,
      });
      const embedded = installation();
      for (const name of ['MARC with --complete', 'RDF with --complete']) {
        expect(await previewLoadAndUndo(distributed, CASES[name], name)).toEqual(
          await previewLoadAndUndo(embedded, CASES[name], name),
        );
      }
    });
  },
);

test('a dry run shows what an update would change, and writes no dump', async () => {
  const { run, write } = installation();
  await run(write('a', book(1)));
  const { jobs, exports } = await run(write('b', book(1, 'Book 1, revised')), '--dry-run');
  expect(jobs[0].preview).toMatchObject([
    { id: '1', difference: { removed: ['245 00 $a Book 1'], added: ['245 00 $a Book 1, revised'] } },
  ]);
  expect(exports).toEqual([]);
});

test.skipIf(!hasTool('rapper'))("the triples removed and added turn A's dump into B's", async () => {
  const { run, json, write } = installation();
  const { a, b } = CASES['RDF with --complete'];
  const [afterA, afterB] = [await run(write('a', a)), await run(write('b', b), '--complete')];
  const [added, removed] = (await json('changes', afterB.id)).files.map(({ path }) => triplesOf(readFileSync(path)));
  const patched = [...triplesOf(afterA.dumps.ttl).filter((triple) => !removed.includes(triple)), ...added];
  expect(patched.sort()).toEqual(triplesOf(afterB.dumps.ttl));
});

test('the changes of several jobs are their net effect', async () => {
  const { run, json, write } = installation();
  const first = await run(write('a', books(2)));
  const second = await run(write('b', Buffer.concat([book(1, 'Book 1, revised'), book(2, '', 'd')])));
  const { files } = await json('changes', second.id, first.id, '--format', 'marcxml');
  expect(files.map(({ path, records }) => [basename(path), records])).toEqual([
    ['created.xml', 1],
    ['updated.xml', 0],
    ['deleted.xml', 0],
  ]);
  expect(readFileSync(files[0].path, 'utf8')).toContain('Book 1, revised');
});

test('the changes of jobs that are not in a row end with the last of them, and a dry run has none', async () => {
  const { run, json, start, write } = installation();
  const created = await run(write('a', book(1)));
  await run(write('b', book(1, 'Book 1, revised')));
  const preview = await run(write('c', book(1, '', 'd')), '--dry-run');
  const deleted = await run('c');
  expect((await json('changes', created.id, deleted.id)).files).toEqual([]);
  expect(await start('changes', preview.id)).toMatchObject({ status: 2, stderr: expect.stringContaining('dry run') });
});

test.each([
  ['more than a fifth would go', books(7), 'more than a fifth'],
  ['a record is cut off', Buffer.concat([books(8), book(9).subarray(0, -10)]), 'could not be read'],
])('--complete deletes nothing and fails if %s, unless it is forced', async (_, delivery, reason) => {
  const { run, write } = installation();
  await run(write('a', books(10)));
  const refused = await run(write('b', delivery), '--complete');
  expect(refused).toMatchObject({
    status: 1,
    state: 'ERROR',
    counts: { deleted: 0 },
    error: expect.stringMatching(`${reason}.*--force`),
  });
  expect((await run('b', '--complete', '--force')).dumps.csv).not.toContain('Book 10');
});

test('--complete may replace up to a quarter, and what it has added does not help a second try', async () => {
  const { run, write } = installation();
  await run(write('a', books(100)));
  expect((await run(write('b', books(100, 26)), '--complete')).counts).toMatchObject({ created: 25, deleted: 25 });
  write('c', books(1000, 1001));
  for (const created of [1000, 0]) {
    expect(await run('c', '--complete')).toMatchObject({ state: 'ERROR', counts: { created, deleted: 0 } });
  }
});

test('an undo leaves alone a record that has changed since, can be undone, and decides whether its delivery is a repeat', async () => {
  const { run, json, write } = installation();
  const first = await run(write('a', books(2)));
  const second = await run(write('b', book(1, 'Book 1, revised')));
  const undone = await json('undo', first.id);
  expect(undone).toMatchObject({ status: 3, jobs: [{ counts: { read: 2, deleted: 1, rejected: 1 } }] });
  expect(dumpsOf(undone).csv.match(/Book \d[^\n]*?,,/g)).toEqual([expect.stringContaining('revised')]);

  const redone = await json('undo', undone.jobs[0].id);
  expect(dumpsOf(redone)).toEqual(second.dumps);
  expect((await run('a')).repeat).toBe(true);
  await json('undo', redone.jobs[0].id);
  expect((await run('a')).repeat).toBe(false);
});

test('trace finds a record by its id, its 001 or its IRI, and prune keeps the outcomes but ends undo', async () => {
  const { run, json, write, start } = installation();
  const record = (title) => `=LDR  00000nam a2200000 i 4500\n=001  77\n=003  FI\n=245  00$a${title}\n`;
  const first = await run(write('a.mrk', record('Edda')));
  const second = await run(write('b.mrk', record('Edda, annotated')));
  for (const name of ['(FI)77', '77', 'urn:accession:record:default:(FI)77']) {
    expect((await json('trace', name)).outcomes).toMatchObject([
      { job: first.id, delivery: 'a.mrk', status: 'created', position: { number: 1 } },
      { job: second.id, delivery: 'b.mrk', status: 'updated', difference: { added: ['245 00 $a Edda, annotated'] } },
    ]);
  }
  expect((await start('trace', '(SE)77')).status).toBe(1);

  expect((await json('prune', '--before', '2020-01-01')).noLongerUndoable).toEqual([]);
  expect((await json('prune', '--before', '2999-01-01')).noLongerUndoable).toEqual([first.id, second.id]);
  expect(await start('undo', second.id)).toMatchObject({ status: 2, stderr: expect.stringContaining('pruned') });
  expect((await json('trace', '77')).outcomes.map(({ status, difference }) => [status, difference])).toEqual([
    ['created', undefined],
    ['updated', undefined],
  ]);
  expect((await run()).dumps).toEqual(second.dumps);
});
