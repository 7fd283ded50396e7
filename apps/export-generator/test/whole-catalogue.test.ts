import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { abort, Lease, STILL_CATALOGUE_LEASE } from '@accession/jobs';
import { eventually, hasTool } from '@accession/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { EX, marcChange, rdfChange, readCsv, setUp, triplesByRapper } from './setting-up.ts';

const ONE_SET = [
  'T.csv',
  'T.json',
  'T.ttl',
  'T.xml',
  'dcat.ttl',
  'latest.csv',
  'latest.json',
  'latest.ttl',
  'latest.xml',
].map((name) => `catalogue-${name}`);
const walden = marcChange('1', 'Walden', ['100', 'Thoreau, Henry David'], ['650', 'Solitude'], ['650', 'Nature']);
const pond = rdfChange(
  `${EX}Thoreau’s–pond`,
  `<${EX}depth> "031"^^<http://www.w3.org/2001/XMLSchema#int>`,
  '<http://purl.org/dc/terms/title> "=Étang, \\"de\\"\\r\\n\\r\\nWalden"@fr-CA',
);

async function filled(given = {}) {
  const place = await setUp(given);
  await place.load('books', [walden, pond]);
  return place;
}

test.skipIf(!hasTool('rapper') || !hasTool('yaz-marcdump'))('other programs read every record back', async () => {
  const { files } = await (await filled()).run();
  expect(files.map((file) => extname(file))).toEqual(['.ttl', '.csv', '.xml']);

  const triples = triplesByRapper({ file: files[0] });
  expect(triples.filter((line) => line.startsWith(`<${EX}`))).toEqual(triplesByRapper({ text: pond.after }));
  expect(triples).toContain('<urn:accession:record:books:1> <http://schema.org/name> "Walden" .');

  const [header, ...rows] = readCsv(files[1]);
  expect(rows.map((row) => Object.fromEntries(row.map((cell, at) => [header[at], cell])))).toMatchObject([
    { source: 'books', id: '1', title: 'Walden', creators: 'Thoreau, Henry David', subjects: 'Solitude | Nature' },
    { format: 'rdf', id: pond.id, title: '\'=Étang, "de"\r\n\r\nWalden' },
  ]);

  const lines = execFileSync('yaz-marcdump', ['-i', 'marcxml', files[2]], { encoding: 'utf8' }).trim().split('\n');
  expect(lines.slice(1, 4)).toEqual(['001 1', '245 00 $a Walden', '100 00 $a Thoreau, Henry David']);
});

test.skipIf(!hasTool('rapper'))('the latest names and the DCAT description agree with the dumps', async () => {
  const { run, exports } = await filled();
  const { files } = await run();
  const description = triplesByRapper({ file: join(exports, 'catalogue-dcat.ttl') }).join('\n');
  for (const file of files) {
    const bytes = readFileSync(file);
    expect(readFileSync(join(exports, `catalogue-latest${extname(file)}`))).toEqual(bytes);
    expect(description).toContain(`#checksumValue> "${createHash('sha256').update(bytes).digest('hex')}"`);
    expect(description).toContain(`#byteSize> "${bytes.length}"`);
    expect(description).toContain(`#downloadURL> <${EX}exports${file.slice(exports.length)}>`);
  }
  expect(description).toContain(`void#triples> "${triplesByRapper({ file: files[0] }).length}"`);
});

test('nothing is written while nothing changes and the dumps are there', async () => {
  const { run, listing } = await filled();
  const first = await run();
  expect(await run()).toEqual({ files: first.files, written: false });
  expect(listing()).toEqual(ONE_SET);
  rmSync(first.files[1]);
  expect((await run()).written).toBe(true);
});

test('two exports at once give one set', async () => {
  const { run, listing } = await filled();
  const both = await Promise.all([run(), run()]);
  expect(both.map(({ written }) => written).sort()).toEqual([false, true]);
  expect(listing()).toEqual(ONE_SET);
});

test('a catalogue that deletions have emptied gives empty dumps', async () => {
  const { run, load, listing } = await filled({ EXPORT_KEEP: '1' });
  await run();
  await load(
    'books',
    [walden, pond].map((change) => ({ ...change, before: change.after, after: null })),
  );
  const { files } = await run();
  expect([readFileSync(files[0], 'utf8'), readCsv(files[1]).length]).toEqual(['', 1]);
  expect(listing()).toEqual(ONE_SET.filter((name) => !name.endsWith('.xml')));
});

test("the last EXPORT_KEEP exports stay, and others' files too", async () => {
  const { run, load, exports, listing } = await filled({ EXPORT_KEEP: '2' });
  await run();
  writeFileSync(join(exports, 'catalogue-2-20200101000000000.ttl'), '');
  for (const id of ['2', '3']) {
    await load('books', [marcChange(id, 'Cape Cod')]);
    await run();
  }
  expect(listing()).toEqual([...ONE_SET, ...ONE_SET.slice(0, 4), 'catalogue-2-T.ttl'].sort());
});

test('a dump that lacks a record is not published, and the last good one stays', async () => {
  const { run, catalogue, load, listing } = await filled();
  await run();
  await load('books', [marcChange('2', 'Cape Cod')]);
  const all = catalogue.records.bind(catalogue);
  catalogue.records = async function* () {
    for await (const held of all()) if (held.id !== '2') yield held;
  };
  await expect(run()).rejects.toThrow('the catalogue counts 3 records, but gave 2');
  expect(listing()).toEqual(ONE_SET);
});

describe('a dump holds whole jobs', () => {
  const titlesIn = ({ files }) =>
    readCsv(files[1])
      .map((row) => row[3])
      .slice(1)
      .sort();

  /** Dumps of two records, and then a job whose first chunk is in the catalogue. */
  async function loading(given = {}, chunk = {}) {
    const place = await filled(given);
    const old = await place.run();
    const lease = await Lease.take(place.jobs.leases, 'source:books', 60);
    onTestFinished(() => lease.release());
    const job = await place.beginJob('books');
    await job.load([marcChange('2', 'Cape Cod')], chunk);
    return { ...place, job, lease, unchanged: { ...old, written: false }, named: `job ${job.id.slice(0, 8)} (a.zip)` };
  }

  test('a partly loaded job is waited for', async () => {
    const { run, job, logged, named } = await loading();
    const exported = run();
    await eventually(() => expect(logged).toEqual([`waiting for ${named} to end`]));
    await job.load([marcChange('3', 'Excursions')]);
    await job.end();
    expect(titlesIn(await exported)).toEqual(expect.arrayContaining(['Cape Cod', 'Excursions']));
  });

  test.each([true, false])(
    'when time is up the old dumps stay, and the job is named (committed: %s)',
    async (commit) => {
      const { run, logged, unchanged, named } = await loading({ EXPORT_WAIT_SECONDS: '0' }, { commit });
      expect(await run()).toEqual(unchanged);
      expect(logged).toEqual([expect.stringContaining(`${named} is unfinished after EXPORT_WAIT_SECONDS`)]);
    },
  );

  test('they stay without that wait if its importer has died', async () => {
    const { run, logged, lease, unchanged, named } = await loading();
    await lease.release();
    expect(await run()).toEqual(unchanged);
    expect(logged.at(-1)).toContain(`${named} is partly loaded, and nobody is loading it`);
  });

  test('where one job follows another without a pause, importers are asked to begin no third', async () => {
    const { run, job, jobs, logged, beginJob } = await loading();
    const exported = run();
    await eventually(() => logged.length > 0);
    const second = await beginJob('books');
    await second.load([marcChange('3', 'Excursions')]);
    await job.end();
    await eventually(() => jobs.leases.isHeld(STILL_CATALOGUE_LEASE));
    await second.end();
    expect(titlesIn(await exported)).toContain('Excursions');
    expect(await jobs.leases.isHeld(STILL_CATALOGUE_LEASE)).toBe(false);
  });

  test('an aborted job is finished, and what it loaded is published', async () => {
    const { run, jobs, job } = await loading();
    await jobs.update(job.id, abort);
    await job.end();
    expect(titlesIn(await run())).toContain('Cape Cod');
  });

  test('an export that a job has spoilt is written again, and importers are then asked to wait', async () => {
    const { run, catalogue, jobs, load, listing } = await filled();
    const asked = [];
    const records = async function* () {
      asked.push(await jobs.leases.isHeld(STILL_CATALOGUE_LEASE));
      for await (const record of catalogue.records()) {
        yield record;
        if (asked.length === 1 && record.id === '1')
          await load('books', [marcChange('0', 'First'), marcChange('9', 'Last')]);
      }
    };
    const spoilt = new Proxy(catalogue, {
      get: (_, name) => (name === 'records' ? records : (catalogue[name].bind?.(catalogue) ?? catalogue[name])),
    });
    expect(titlesIn(await run(spoilt))).toEqual(expect.arrayContaining(['First', 'Last']));
    expect([asked, listing().filter((name) => name.endsWith('T.csv'))]).toEqual([[false, true], ['catalogue-T.csv']]);
  });
});
