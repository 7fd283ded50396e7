import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { books, installation } from './accession.ts';
import { mrk, outcomesOf, PLACES, titlesIn } from './deliveries.ts';
import { withProfile } from './with-profile.ts';

const FILES = `
files:
  - { name: "*.xlsx", ignore: true }
  - { name: "authorities.txt", deletes: { kind: authority } }
  - { name: "*deleted*.csv", deletes: { column: 1, pad: 3 } }
  - { name: "*_del.*", deletes: true }
`;

const COMPLETE = `complete: true${FILES}`;

const THREE = mrk('001', 'Tides', { changed: '20260101' }) + mrk('002', 'Dunes') + mrk('003', 'Reefs');

for (const { place, isThere, install } of PLACES) {
  test.runIf(isThere)(`each row of a list has an outcome, and its rejects delete once mended, ${place}`, async () => {
    const accession = withProfile(await install(), COMPLETE);
    const { run, write } = accession;
    await run(write('all.mrk', THREE));
    const list = write('March DELETED.CSV', '\ufeffSys. No.;Title\r\n1;Tides\r\n;\r\n7;\r\n1.0;\r\n9,78E+12;Dunes\r\n');
    const dry = await run(list, '--dry-run');
    const real = await run(list);
    expect(real.counts).toMatchObject({ read: 4, deleted: 1, skipped: 2, rejected: 1 });
    expect(dry.counts).toEqual(real.counts);
    expect(await outcomesOf(accession, real)).toEqual(['skipped 001', 'skipped 007', 'deleted 001', 'rejected null']);

    writeFileSync(real.rejects, readFileSync(real.rejects, 'utf8').replace('9,78E+12', '2'));
    expect(titlesIn((await run(real.rejects)).dumps)).toEqual(['Reefs']);
  });
}

test('a file of records to delete needs no new 005, and the rejects of a mixed archive keep their meanings', async () => {
  const { run, write, pack } = withProfile(installation(), FILES);
  await run(write('all.mrk', THREE));
  write('a_del.mrk', mrk('001', 'Tides', { changed: '19990101', type: 'dam' }) + mrk('002', 'Chemistry'));
  write('new.mrk', mrk('003', 'Physics') + mrk('004', 'Cliffs'));
  const { counts, rejects } = await run(pack('march.zip', 'a_del.mrk', 'new.mrk'));
  expect(counts).toMatchObject({ created: 1, deleted: 1, rejected: 2 });
  expect(titlesIn((await run(rejects, '--allow', 'conflicts')).dumps)).toEqual(['Cliffs', 'Physics']);
});

test('ignored files and lists are never complete deliveries, in an archive or not', async () => {
  const { run, json, write, pack } = withProfile(installation(), COMPLETE);
  await run(write('all.mrc', books(5)));
  const files = [write('titles.xlsx', 'PK\x03\x04 damaged'), write('a_del.txt', '1\n'), write('README.txt', 'Hello')];
  const archives = [pack('only-ignored.tar', files[0]), pack('only-lists.zip', ...files)];
  const { status, jobs } = await json('run', files[0], ...archives, write('b_del.txt', 'id\n2\n'), '--force');
  expect([status, ...jobs.map(({ state, counts }) => `${state} ${counts.read} ${counts.deleted}`)]).toEqual([
    0,
    ...['DONE 0 0', 'DONE 0 0', 'DONE 1 1', 'DONE 1 1'],
  ]);
});

test('a list deletes only records of its kind, and the summary says when none of its ids was found', async () => {
  const { run, start, write } = withProfile(installation(), COMPLETE);
  await run(write('all.mrk', mrk(1, 'Tides') + mrk(1, '', { type: 'nz ' })));
  expect((await start('run', write('deleted.csv', '1\n'))).stdout).toContain('no id of the list was found');
  const { counts, dumps } = await run(write('authorities.txt', '1\n'));
  expect([counts.deleted, titlesIn(dumps)]).toEqual([1, ['Tides']]);
  expect((await run('authorities.txt', '--again')).counts).toMatchObject({ deleted: 0, skipped: 1 });
});

test('a list that names only records which a rule has skipped is not said to have found nothing', async () => {
  const { run, start, write } = withProfile(installation(), `${FILES}rules: [{ skip: dry, if: { 245$a: Dunes } }]`);
  expect((await run(write('all.mrk', THREE))).counts).toMatchObject({ created: 2, skipped: 1 });
  const { stdout } = await start('run', write('deleted.csv', '2\n'));
  expect(stdout).toContain('1 skipped');
  expect(stdout).not.toContain('no id of the list was found');
});

test('the dry run of a list says nothing of rules, which do not apply to it', async () => {
  const { run, start, write } = withProfile(installation(), `${FILES}rules: [drop: 9XX]`);
  await run(write('all.mrk', THREE));
  const { stdout } = await start('run', write('deleted.csv', '2\n9\n'), '--dry-run');
  expect(stdout).toContain('1 deleted');
  expect(stdout).not.toContain('never matched');
});

test('of a record and its listed id in one delivery the later counts, also in a dry run', async () => {
  const { run, write, pack } = withProfile(installation(), FILES);
  await run(write('all.mrk', THREE));
  const files = [
    write('a.mrk', mrk('004', 'Cliffs')),
    write('deleted.csv', '4\n2\n'),
    write('z.mrk', mrk('002', 'Dunes')),
  ];
  const dry = await run(pack('march.tar', ...files), '--dry-run');
  const real = await run('march.tar');
  expect([dry.counts, titlesIn(real.dumps)]).toEqual([real.counts, ['Dunes', 'Reefs', 'Tides']]);
});

test('RDF is deleted by a file of triples or a list of IRIs', async () => {
  const { run, write, pack } = withProfile(installation(), FILES);
  const about = (...names) =>
    names.map((name) => `<http://example.org/${name}> <http://example.org/p> "x" .\n`).join('');
  await run(write('all.nt', about('a', 'b', 'c')));
  const files = [
    write('x_del.nt', about('a')),
    write('y_del.txt', 'http://example.org/b\n'),
    write('z.nt', about('d')),
  ];
  expect((await run(pack('march.tar', ...files))).counts).toMatchObject({ read: 3, deleted: 2, created: 1 });
});

test('a list that no profile names is refused, and the reason points to files:', async () => {
  const { run, write } = installation();
  expect((await run(write('deleted.txt', '1001\n1002\n'))).error).toContain('"files:"');
});
