// Which held record a delivered one stands for, and which source a name means.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { describe, expect, test } from 'vitest';
import { books, installation } from './accession.ts';
import { input, mrk, outcomesOf, PLACES, titlesIn } from './deliveries.ts';

const GPO = { agency: 'GPO' };

for (const { place, isThere, install } of PLACES) {
  describe.skipIf(!isThere)(place, () => {
    test('a record is found with or without its 003, and keeps the id that it first got', async () => {
      const accession = await install();
      const { run, write, json } = accession;
      const load = async (...records) => outcomesOf(accession, await run(write('a.mrk', records.join(''))));

      await load(mrk(1, 'Tides', GPO), mrk(2, 'Dunes'), mrk(3, 'Reefs', GPO));
      expect(
        await load(mrk(1, 'Tides, revised'), mrk(2, 'Dunes, revised', GPO), mrk(3, 'Reefs', { type: 'dam' })),
      ).toEqual(['updated (GPO)1', 'updated 2', 'deleted (GPO)3']);
      expect(await load(mrk(1, 'Chemistry', { agency: 'DLC' }))).toEqual(['created (DLC)1']);

      const ambiguous = await run(write('b.mrk', mrk(1, 'Tides, revised again')));
      expect(ambiguous).toMatchObject({ status: 3, counts: { rejected: 1 } });
      expect(titlesIn(ambiguous.dumps)).toEqual(['Chemistry', 'Dunes, revised', 'Tides, revised']);
      expect(await json('check')).toMatchObject({ status: 0, records: 3, pairs: [] });
    });

    test("holdings and authority records with a book's 001 neither replace nor delete the book", async () => {
      const { run } = await install();
      expect((await run(input('01b-book.mrc'))).counts).toMatchObject({ created: 1 });
      expect((await run(input('01c-authority.mrc'))).counts).toMatchObject({ created: 1, updated: 0 });
      const { counts, skippedBecause, dumps } = await run(input('01d-holdings-deletion.mrc'));
      expect([counts.deleted, skippedBecause.nothingToDelete]).toEqual([0, 1]);
      expect(titlesIn(dumps)).toEqual(['Tides of the inner harbour']);
      expect(dumps.xml).toContain('Lighthouses');

      const together = await run(input('01a-book-and-holdings.mrc'), '--source', 'other');
      expect(together.counts).toMatchObject({ read: 2, created: 2 });
    });

    test('a source name in other letter case or with other spaces means the known source', async () => {
      const { run, write, json } = await install();
      await run(write('a.mrc', books(2)), '--source', 'EBSCO Host');
      const second = await run(write('b.mrc', books(3)), '--source', ' Ebscohost');
      expect(second.counts).toMatchObject({ created: 1, skipped: 2 });
      expect(await run('b.mrc', '--source', 'ebsco host')).toMatchObject({ id: second.id, repeat: true });
      const { jobs } = await json('jobs');
      expect(jobs.map(({ source }) => source)).toEqual(['EBSCO Host', 'EBSCO Host']);
    });
  });
}

test('between two editions, a title that has gained its 003 is updated, and is not deleted and created', async () => {
  const { run, write, json } = installation();
  await run(write('first.mrk', mrk(1, 'Tides') + mrk(2, 'Dunes', GPO)), '--complete');
  const second = await run(write('second.mrk', mrk(1, 'Tides', GPO) + mrk(2, 'Dunes')), '--complete');
  const { files } = await json('changes', second.id);
  expect(files.map(({ path, records }) => [basename(path), records])).toEqual([
    ['created.mrc', 0],
    ['updated.mrc', 2],
    ['deleted.mrc', 0],
  ]);
});

test('DEL $a Y deletes a record, and so do "s" and "x" in the leader of an authority record', async () => {
  const { run } = installation();
  const { jobs, dumps } = await run(...['05a-held.xml', '05b-del-field.xml', '05c-authority-s-x.xml'].map(input));
  expect(jobs.map(({ counts }) => counts)).toMatchObject([{ created: 3 }, { deleted: 1 }, { deleted: 2 }]);
  expect(dumps.xml ?? '').not.toContain('<record');
});

describe('changes over two sources', () => {
  async function twoSources() {
    const accession = installation();
    const load = async (source, record) => (await accession.run(accession.write('a', record), '--source', source)).id;
    return { ...accession, load, a: await load('a', mrk(1, 'Tides')), b: await load('b', mrk(1, 'Tides', GPO)) };
  }
  const refusal = { status: 2, stderr: expect.stringContaining('once for each source') };

  test('is refused where it would write one 001 twice, and the way out works', async () => {
    const { start, json, a, b } = await twoSources();
    expect(await start('changes', a, b)).toMatchObject(refusal);
    expect(readFileSync((await json('changes', a)).files[0].path, 'utf8')).toContain('Tides');
  });

  test('is refused where it would delete what the other source still supplies', async () => {
    const { start, load } = await twoSources();
    const [deletion, other] = [await load('a', mrk(1, 'Tides', { type: 'dam' })), await load('b', mrk(2, 'Dunes'))];
    expect(await start('changes', deletion, other)).toMatchObject(refusal);
    expect(await start('changes', await load('a', mrk(3, 'Reefs')), other)).toMatchObject({ status: 0 });
  });
});
