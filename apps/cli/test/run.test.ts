import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasTool } from '@accession/testing';
import { expect, test } from 'vitest';
import root from '../../../package.json' with { type: 'json' };
import { book, books, EXAMPLES, fieldsOf, installation, triplesOf } from './accession.ts';

const NONE = { read: 0, created: 0, updated: 0, deleted: 0, fixed: 0, skipped: 0, rejected: 0, unknown: 0 };
const hasReaders = ['bsdtar', 'rapper', 'yaz-marcdump'].map(hasTool).every(Boolean);

test.skipIf(!hasReaders)('a zip of MARC and a tar.gz of RDF come out of the dumps as they went in', async () => {
  const { run, cwd } = installation();
  execFileSync('bsdtar', ['-a', '-cf', join(cwd, 'books.zip'), '-C', EXAMPLES, 'delivery/books.xml', 'README.md']);
  execFileSync('bsdtar', ['-czf', join(cwd, 'authors.tar.gz'), '-C', EXAMPLES, 'delivery/authors.ttl']);
  const { jobs, exports, dumps, status } = await run('books.zip', 'authors.tar.gz');

  const job = {
    id: expect.any(String),
    state: 'DONE',
    repeat: false,
    error: null,
    rejects: null,
    skippedBecause: expect.objectContaining({ identical: 0, stale: 0 }),
  };
  expect(jobs).toEqual([
    { ...job, delivery: 'books.zip', entries: { read: 1, ignored: 1 }, counts: { ...NONE, read: 7, created: 7 } },
    { ...job, delivery: 'authors.tar.gz', entries: { read: 1, ignored: 0 }, counts: { ...NONE, read: 4, created: 4 } },
  ]);
  expect(status).toBe(0);
  expect(exports).toEqual(
    ['ttl', 'csv', 'xml'].map((ending) => expect.stringMatching(`/exports/catalogue-\\d{17}\\.${ending}$`)),
  );
  expect(fieldsOf(exports[2])).toBe(fieldsOf(join(EXAMPLES, 'delivery/books.xml')));
  const unlabelled = (turtle) => triplesOf(turtle).map((triple) => triple.replace(/_:\w+/g, '_:'));
  expect(unlabelled(dumps.ttl)).toEqual(
    expect.arrayContaining(unlabelled(readFileSync(join(EXAMPLES, 'delivery/authors.ttl')))),
  );
  expect(existsSync(join(cwd, 'books.zip'))).toBe(true);
});

test('the same delivery loads nothing, with --again skips all, and a changed record alone gets a new event', async () => {
  const { run, write, events } = installation();
  const first = await run(write('a.mrc', books(3)));
  expect(await run('a.mrc')).toMatchObject({ id: first.id, repeat: true, exports: first.exports });
  expect(await run('a.mrc', '--again')).toMatchObject({
    repeat: false,
    counts: { read: 3, skipped: 3 },
    exports: first.exports,
  });
  expect(events()).toHaveLength(3);

  const changed = await run(write('a.mrc', Buffer.concat([book(1), book(2, 'Book 2, revised'), book(3)])));
  expect(changed.counts).toEqual({ ...NONE, read: 3, updated: 1, skipped: 2 });
  expect(changed.dumps.xml).toContain('Book 2, revised');
  expect(events().slice(3)).toMatchObject([{ relation_type_id: 'updates', obj_id: 'urn:accession:record:default:2' }]);
});

test('a record, and then its id with leader/05 d: gone from the dumps, with a deletes event', async () => {
  const { run, write, events } = installation();
  await run(write('a.mrc', books(2)));
  const { dumps } = await run(write('b.mrc', book(1, 'Withdrawn', 'd')));
  for (const dump of [dumps.ttl, dumps.csv, dumps.xml]) expect(dump.match(/Book \d/g)).toEqual(['Book 2']);
  expect(events().at(-1)).toMatchObject({ relation_type_id: 'deletes' });
});

test('a bad record costs one record, and the mended rejects load exactly that one', async () => {
  const { run, write, start } = installation();
  const damaged = Buffer.concat([book(1), book(2, 'Book \x14two'), book(3)]);
  const { status, counts, rejects, id } = await run(
    write('a.mrc', Buffer.from(damaged.toString('latin1').replace('\x14', '\xff'), 'latin1')),
  );
  expect([status, counts]).toEqual([3, { ...NONE, read: 3, created: 2, rejected: 1 }]);
  expect((await start('outcomes', id.slice(0, 6), '--status', 'rejected')).stdout).toMatch(
    /^rejected .* record 2 \(byte \d+\) .+\n$/,
  );

  const mended = await run(write('mended.mrc', readFileSync(rejects, 'latin1').replace('\xff', '#')));
  expect([mended.status, mended.counts]).toEqual([0, { ...NONE, read: 1, created: 1 }]);
  expect(mended.dumps.csv).toContain('Book #two');
});

test.skipIf(!hasTool('bsdtar'))('rejects of several kinds come as a zip, which is a delivery too', async () => {
  const { run, write, cwd } = installation();
  await run(write('held.mrc', book(1)));
  const broken = '@prefix e: <https://example.org/> .\ne:a e:b "never closed .\n';
  execFileSync('bsdtar', ['-cf', 'mixed.tar', write('a.mrc', book(1)), write('b.ttl', broken)], { cwd });
  const { rejects, counts } = await run('mixed.tar', '--operation', 'CREATE');

  expect(counts).toEqual({ ...NONE, read: 2, rejected: 2 });
  expect(execFileSync('bsdtar', ['-xOf', rejects])).toEqual(Buffer.concat([book(1), Buffer.from(broken)]));
  expect((await run(rejects, '--source', 'other')).counts).toEqual({ ...NONE, read: 2, created: 1, rejected: 1 });
});

test('a delivery with no records fails its job, and the next is loaded all the same', async () => {
  const { run, write } = installation();
  const { jobs, status } = await run(write('a.txt', '123'), write('b.mrc', book(1)));
  expect(jobs).toMatchObject([
    { state: 'ERROR', error: expect.stringContaining('a.txt holds no records') },
    { state: 'DONE' },
  ]);
  expect(status).toBe(1);
});

test("the summary says what became of the records and where the files are, and obeys no file's name", async () => {
  const { start, write } = installation();
  const { stdout, stderr } = await start('run', write('\x1b[2Ja.mrc', Buffer.concat([books(2), book(1)])));
  expect(stdout).toContain('3 records read: 2 created, 1 skipped');
  expect(stdout).toMatch(/accession-data\/exports\/catalogue-\d+\.xml[\s\S]*accession-data\/query/);
  expect(stdout + stderr).not.toContain('\x1b');
});

test('a delivery in an inbox subfolder has that source, and jobs lists it', async () => {
  const { run, write, json, data } = installation();
  mkdirSync(join(data, 'inbox', 'vendor'), { recursive: true });
  write('accession-data/inbox/vendor/a.mrc', book(1));
  const { id } = await run('accession-data/inbox');
  expect((await json('jobs')).jobs).toMatchObject([
    { id, source: 'vendor', delivery: 'a.mrc', counts: { created: 1 } },
  ]);
  expect((await json('outcomes', id)).outcomes).toMatchObject([
    { status: 'created', id: '1', position: { number: 1 } },
  ]);
});

test.each([
  [['run', 'missing.zip'], 'missing.zip'],
  [['run', EXAMPLES, '--operation', 'MERGE'], 'UPSERT, CREATE, UPDATE, DELETE'],
  [['run', EXAMPLES, '--complete'], '--complete takes one delivery'],
  [
    ['run', EXAMPLES, '-DLEASE_SECONDS=soon', '-DOFFLINE_PERIOD=25,1'],
    /LEASE_SECONDS is "soon".*\nOFFLINE_PERIOD is "25,1"/,
  ],
  [['jobs'], 'there are no jobs'],
  [['prune', '--before', '2026-02-30'], 'expected a day'],
  [['jobs', '-DMONGO_URI=mongodb://me:se/cret@127.0.0.1:1'], /^MONGO_URI cannot be read(?!.*cret)/],
  [['publish'], 'unknown command'],
])('a wrong call exits 2 and writes nothing: %j', async (args, message) => {
  const { start, cwd } = installation();
  const { status, stdout, stderr } = await start(...args);
  expect([status, stdout, readdirSync(cwd)]).toEqual([2, '', []]);
  expect(stderr).toMatch(message);
});

test('--version and --help answer, also for each service', async () => {
  const { start } = installation();
  expect(await start('--version')).toMatchObject({ status: 0, stdout: `${root.version}\n` });
  for (const name of ['run', 'extractor', 'importer', 'export-generator', 'stasher']) {
    expect(await start(name, '--help')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(`accession ${name}`),
    });
  }
});

test('a catalogue large enough to be dumped on two threads comes out whole and in order', async () => {
  const { run, write } = installation();
  const title = (id) => `Bök ${id} ${'and so on '.repeat(100)}end`;
  const ids = Array.from({ length: 6000 }, (_, index) => String(10_000 + index));
  const { dumps } = await run(write('a.mrc', Buffer.concat(ids.map((id) => book(id, title(id))))));
  for (const dump of [dumps.ttl, dumps.csv, dumps.xml])
    expect(dump.match(/Bök .*?end/g).join() === ids.map(title).join()).toBe(true);
});
