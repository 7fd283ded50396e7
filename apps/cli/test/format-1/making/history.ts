import assert from 'node:assert/strict';
import { copyFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { UPGRADE_TIME } from '../elsewhere.ts';
import { keep } from '../kept-files.ts';
import { dumpChecksumsOf, eventsOf, ledgerOf, tracesOf, triplesOf } from '../printed.ts';

export const CHUNK_SIZE = 5;
/** The chunk of an interrupted job, counted from 0, that is applied to the catalogue and not committed. */
export const CHUNK_IN_DOUBT = 2;

const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
const books = (ids, title, addition = '') =>
  ids.map((id) => `=LDR  00000nam a2200000 i 4500\n=001  ${id}\n=245  00$a${title} ${id}${addition}\n\n`).join('');

const DELIVERIES = {
  'more-authors.ttl': `@prefix schema: <http://schema.org/> .
<https://library.example.org/authors/kivi> schema:alternateName "Alexis \\"Stenvall\\"\\n"@sv ;
  schema:position "07"^^<http://www.w3.org/2001/XMLSchema#integer> .
<https://library.example.org/authors/canth> a schema:Person ; schema:name "Minna Canth" .\n`,
  'gone-authors.nt': '<https://library.example.org/authors/shelley> <http://schema.org/name> "Mary Shelley" .\n',
  'first.mrk': books(range(1, 10), 'Kevät'),
  'complete.mrk': books([1], 'Kevät') + books([2], 'Kevät', ', revised') + books(range(3, 9), 'Kevät'),
  'tried.mrk': books([3, 11], 'Kevät', ', tried'),
  'damaged.mrk.gz': gzipSync(books(range(12, 19), 'Damaged')).subarray(0, 60),
  'mistake.mrk': books([4], 'Kevät', ', mistaken') + books([21], 'Mistaken'),
  'aborted.mrk': books(range(31, 55), 'Aborted'),
  'urgent.mrk': books([61], 'Urgent'),
  // The update is in the chunk in doubt, so only its plan still has the version before.
  'half-done.mrk':
    books(range(101, 112), 'Half done') + books([5], 'Kevät', ', Half done') + books(range(113, 129), 'Half done'),
};

/**
 * Takes the released program through three days of jobs, keeps the store as the last kill leaves it, and then
 * notes what that program prints of it and how it goes on.
 */
export async function makeHistory(name, accession, { killInDoubt, keepStore }) {
  await loadThreeDays(accession, killInDoubt);
  await keepStore((await killInDoubt(interruptible('half-done.mrk'))).id);

  const { json, moveTo } = accession;
  moveTo(UPGRADE_TIME);
  const asKept = {
    ...(await ledgerOf(accession)),
    traces: await tracesOf(accession),
    triples: await triplesOf(accession),
    dumps: dumpChecksumsOf(accession),
    events: eventsOf(accession),
  };
  const applied = asKept.triples.filter((triple) => /schema.org\/name.*Half done/.test(triple)).length;
  assert.equal(asKept.jobs.at(-1).counts.read, CHUNK_IN_DOUBT * CHUNK_SIZE);
  assert.equal(applied, (CHUNK_IN_DOUBT + 1) * CHUNK_SIZE);

  const after = async (...args) => {
    const [job] = (await json(...args)).jobs;
    assert.equal(job.state, 'DONE');
    const { outcomes } = await json('outcomes', job.id, '--diff');
    return { counts: job.counts, outcomes, dumps: dumpChecksumsOf(accession), events: eventsOf(accession) };
  };
  const resumed = await after('run', 'half-done.mrk', '--source', 'vendor');
  const undone = {};
  for (const delivery of ['corrections.mrk', 'more-authors.ttl', 'complete.mrk', 'half-done.mrk']) {
    undone[delivery] = await after('undo', asKept.jobs.find((job) => job.delivery === delivery).id);
  }
  keep(name, 'printed.json', JSON.stringify({ ...asKept, resumed, undone }, null, 1));
}

async function loadThreeDays({ checkout, cwd, json, moveTo }, killInDoubt) {
  for (const [name, content] of Object.entries(DELIVERIES)) writeFileSync(join(cwd, name), content);
  for (const path of ['delivery/books.xml', 'delivery/authors.ttl', 'corrections.mrk']) {
    copyFileSync(join(checkout, 'examples', path), join(cwd, basename(path)));
  }
  const run = async (source, ...args) => (await json('run', '--source', source, ...args)).jobs[0];

  moveTo('2025-03-03T09:00:00Z');
  await run('library', 'books.xml');

  moveTo('2025-03-04T09:00:00Z');
  await run('library', 'authors.ttl');
  await run('library', 'corrections.mrk');
  await run('library', 'more-authors.ttl');
  await run('library', 'gone-authors.nt', '--operation', 'DELETE');
  await run('vendor', 'first.mrk');
  await run('vendor', 'complete.mrk', '--complete');
  await run('vendor', 'tried.mrk', '--dry-run');
  await run('vendor', 'damaged.mrk.gz');
  await json('undo', (await run('vendor', 'mistake.mrk')).id);

  moveTo('2025-03-05T09:00:00Z');
  await json('prune', '--before', '2025-03-04');
  await json('abort', (await killInDoubt(interruptible('aborted.mrk'))).id);
  await run('vendor', 'urgent.mrk', '--prio');
}

/** The long lease spares the importer a renewal, which would come between the steps that it is held at. */
function interruptible(delivery) {
  return ['run', '--source', 'vendor', delivery, `-DCHUNK_SIZE=${CHUNK_SIZE}`, '-DLEASE_SECONDS=3600'];
}
