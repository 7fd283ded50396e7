import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { thisProcess } from '@accession/disk';
import { abort, claimPart, endPart, makeReady, newJob } from '@accession/jobs';
import { eventually, hasTool } from '@accession/testing';
import { describe, expect, test } from 'vitest';
import { EX, marcChange, rdfChange, readCsv, setUp, triplesByRapper } from './setting-up.ts';

const ONE_SET = ['T.csv', 'T.ttl', 'T.xml', 'dcat.ttl', 'latest.csv', 'latest.json', 'latest.ttl', 'latest.xml'].map(
  (name) => `catalogue-${name}`,
);
const walden = marcChange('1', 'Walden', ['100', 'Thoreau, Henry David'], ['650', 'Solitude'], ['650', 'Nature']);
const pond = rdfChange(
  `${EX}Thoreau’s–pond`,
  `<${EX}depth> "031"^^<http://www.w3.org/2001/XMLSchema#int>`,
  '<http://purl.org/dc/terms/title> "=Étang, \\"de\\"\\r\\n\\r\\nWalden"@fr-CA',
);

async function filled(given = {}) {
  const place = await setUp(given);
  await place.catalogue.apply('books', [walden, pond]);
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
  const { run, catalogue, listing } = await filled({ EXPORT_KEEP: '1' });
  await run();
  await catalogue.apply(
    'books',
    [walden, pond].map((change) => ({ ...change, before: change.after, after: null })),
  );
  const { files } = await run();
  expect([readFileSync(files[0], 'utf8'), readCsv(files[1]).length]).toEqual(['', 1]);
  expect(listing()).toEqual(ONE_SET.filter((name) => !name.endsWith('.xml')));
});

test("the last EXPORT_KEEP exports stay, and others' files too", async () => {
  const { run, catalogue, exports, listing } = await filled({ EXPORT_KEEP: '2' });
  await run();
  writeFileSync(join(exports, 'catalogue-2-20200101000000000.ttl'), '');
  for (const id of ['2', '3']) {
    await catalogue.apply('books', [marcChange(id, 'Cape Cod')]);
    await run();
  }
  expect(listing()).toEqual([...ONE_SET, ...ONE_SET.slice(0, 3), 'catalogue-2-T.ttl'].sort());
});

test('a dump that lacks a record is not published, and the last good one stays', async () => {
  const { run, catalogue, listing } = await filled();
  await run();
  await catalogue.apply('books', [marcChange('2', 'Cape Cod')]);
  const all = catalogue.records.bind(catalogue);
  catalogue.records = async function* () {
    for await (const held of all()) if (held.id !== '2') yield held;
  };
  await expect(run()).rejects.toThrow('the catalogue counts 3 records, but gave 2');
  expect(listing()).toEqual(ONE_SET);
});

describe('a partly loaded job', () => {
  async function loading(holder: string, given = {}) {
    const place = await filled(given);
    const request = { source: 'books', target: 'catalogue', priority: 'bulk', operation: 'UPSERT' } as const;
    const flags = { replace: false, complete: false, force: false, dryRun: false };
    const identity = { id: 'j1', key: null, delivery: null, createdAt: new Date().toISOString() };
    const job = newJob({ ...request, ...flags }, identity);
    await place.jobs.add(claimPart(makeReady(job, 2, job), 'UPSERT', holder));
    return place;
  }

  test('is waited for', async () => {
    const { run, jobs, catalogue, logged } = await loading(thisProcess);
    const exported = run();
    await eventually(() => expect(logged).toEqual(['waiting for job j1 to finish loading']));
    await catalogue.apply('books', [marcChange('2', 'Cape Cod')]);
    await jobs.update('j1', (job) => endPart(abort(job), { job: 'j1', part: 'UPSERT', chunk: 0, holder: thisProcess }));
    expect(readCsv((await exported).files[1])).toHaveLength(4);
  });

  test('is named when time is up', async () => {
    const { run, logged } = await loading(thisProcess, { EXPORT_WAIT_SECONDS: '0' });
    expect((await run()).written).toBe(true);
    expect(logged.join()).toContain('job j1 is still loading after EXPORT_WAIT_SECONDS');
  });

  test('is not waited for if its importer has died', async () => {
    const pid = execFileSync(process.execPath, ['-p', 'process.pid'], { encoding: 'utf8' }).trim();
    const { run, logged } = await loading(thisProcess.replace(/\d+$/, pid));
    expect((await run()).written).toBe(true);
    expect(logged).toEqual([expect.stringContaining('nobody is loading the unfinished job j1')]);
  });
});
