// A record finds its earlier version also where the number that it was known by has changed.
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { installation } from './accession.ts';
import { mrk, outcomesOf, PLACES, titlesIn } from './deliveries.ts';

const [A, B, C] = ['9780306406157', '9781111111113', '9780141439587'];
const isbn = (number) => `=020  \\\\$a${number}`;
const system = (number) => `=035  \\\\$a${number}`;
const book = (title, ...lines) =>
  `${['=LDR  00000nam a2200000 i 4500', ...lines, `=245  00$a${title}`].join('\n')}\n\n`;

/** Gives the outcomes of a delivery, after it has seen that a dry run has the same. */
function loader(accession) {
  return async (...records) => {
    const file = accession.write('a.mrk', records.join(''));
    const expected = await outcomesOf(accession, await accession.run(file, '--dry-run'));
    const outcomes = await outcomesOf(accession, await accession.run(file));
    expect(expected).toEqual(outcomes);
    return outcomes;
  };
}

for (const { place, isThere, install } of PLACES) {
  describe.skipIf(!isThere)(place, () => {
    test('a record that gains, loses or reorders its numbers is the same record, in a dry run too', async () => {
      const accession = await install();
      const common = Array.from({ length: 11 }, (_, n) => book('Atlas', system(`(V)a${n}`), system('(W)all')));
      const first = [
        book('Tides', isbn(A), isbn(B)),
        book('Dunes', '=001  7', system('(V)2')),
        book('Reefs', system('(V)3')),
        book('Kelp', system('(V)4'), system('(W)4')),
      ];
      await accession.run(accession.write('first.mrk', [...first, ...common].join('')));
      expect(
        await loader(accession)(
          book('Chemistry', isbn(C), isbn(A)),
          book('Tides', system('(V)1'), isbn(B), isbn(A)),
          book('Dunes', system('(V)2')),
          book('Reefs', '=001  8', system('(V)3')),
          book('Kelp', system('(W)4')),
          book('Kelp', system('(V)4')),
          book('Atlas', system('(W)all')),
        ),
      ).toEqual([
        `created isbn:${C}`,
        `updated isbn:${A}`,
        'updated 7',
        'updated (V)3',
        'updated (V)4',
        'created (bibliographic)(V)4',
        'created (W)all',
      ]);
      const later = await accession.run(accession.write('b.mrk', mrk(7, 'Dunes, revised') + mrk(8, 'Reefs, revised')));
      expect(await outcomesOf(accession, later)).toEqual(['updated 7', 'updated (V)3']);
    });

    test("under a profile's id, a record is found by any of its ISBNs, also while a rule keeps it out", async () => {
      const accession = await install();
      mkdirSync(join(accession.data, 'config/sources'), { recursive: true });
      const profile = (text) => accession.write('accession-data/config/sources/default.yaml', `id: 020$a\n${text}`);
      const load = (...records) => accession.run(accession.write('a.mrk', records.join('')));
      profile('rules:\n  - skip: not wanted\n    if: { 245$a: Dunes }\n');
      await load(book('Tides', isbn(A)), book('Dunes', isbn(C)));
      const second = await load(book('Tides', isbn(B), isbn(A)), book('Dunes', isbn('9780262033848'), isbn(C)));
      expect(await outcomesOf(accession, second)).toEqual([`updated isbn:${A}`, `skipped isbn:${C}`]);
      profile('');
      expect((await accession.json('reapply', 'default')).jobs[0].counts).toMatchObject({ read: 2, created: 1 });
    });
  });
}

test('an undo gives a record its former numbers back', async () => {
  const accession = installation();
  const { run, write, json } = accession;
  await run(write('a.mrk', book('Tides', isbn(A), isbn(B))));
  await json('undo', (await run(write('b.mrk', book('Tides', system('(V)1'), isbn(A))))).id);
  expect(await outcomesOf(accession, await run(write('c.mrk', book('Tides', isbn(B)))))).toEqual([`updated isbn:${A}`]);
});

test('a record that could be either of two is rejected, and a complete delivery then deletes neither', async () => {
  const { run, write } = installation();
  const others = Array.from({ length: 10 }, (_, n) => mrk(n + 1, 'Atlas')).join('');
  await run(write('a.mrk', book('Tides', isbn(A)) + book('Tides', isbn(B)) + others));
  const { counts } = await run(write('b.mrk', book('Tides', system('(V)1'), isbn(A), isbn(B)) + others), '--complete');
  expect(counts).toMatchObject({ rejected: 1, deleted: 0 });
});

test('a deletion frees its 001 for a new book of the same delivery, and an undo brings the old book back', async () => {
  const { run, write, json } = installation();
  await run(write('a.mrk', mrk(1, 'Tides') + mrk(2, 'Dunes') + mrk(3, 'Reefs')));
  const pairs = [
    [mrk(1, 'Tides', { type: 'dam' }), mrk(1, 'Chemistry')],
    [mrk(2, '', { type: 'dam', changed: '20250101120000.0' }), mrk(2, 'Physics', { changed: '20200101120000.0' })],
    [mrk(3, 'Another book', { type: 'dam' }), mrk(3, 'Biology')],
  ];
  const { id, counts, dumps } = await run(write('b.mrk', pairs.flat().join('')));
  expect([counts.rejected, titlesIn(dumps)]).toEqual([1, ['Chemistry', 'Physics', 'Reefs']]);
  const { exports } = await json('undo', id);
  const xml = readFileSync(
    exports.find((path) => path.endsWith('.xml')),
    'utf8',
  );
  expect(titlesIn({ xml })).toEqual(['Dunes', 'Reefs', 'Tides']);
});

test('a listed deletion frees its 001 too, and a list finds a record by any ISBN where that is its id', async () => {
  const { run, write, data } = installation();
  mkdirSync(join(data, 'config/sources'), { recursive: true });
  const files = 'files:\n  - { name: "*.csv", deletes: true }\n';
  write('accession-data/config/sources/default.yaml', files);
  await run(write('a.mrk', mrk(1, 'Tides')));
  const reused = await run(write('b.csv', 'id\n1\n'), write('c.mrk', mrk(1, 'Chemistry')), '--together');
  expect([reused.status, titlesIn(reused.dumps)]).toEqual([0, ['Chemistry']]);

  write('accession-data/config/sources/isbn.yaml', `id: 020$a\n${files}`);
  await run(write('d.mrk', book('Dunes', isbn(A), isbn(B), isbn(C))), '--source', 'isbn');
  const list = [write('e.csv', `isbn\n${B}\n${C}\n`), '--source', 'isbn'];
  for (const flags of [['--dry-run'], []]) {
    expect((await run(...list, ...flags)).counts).toMatchObject({ deleted: 1, skipped: 1 });
  }
});
