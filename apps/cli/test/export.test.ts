import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { book, books, fieldsOf, installation, triplesOf } from './accession.ts';
import { marcXml, PLACES } from './deliveries.ts';

const PERSON = '<https://example.org/ada> <http://schema.org/name> "Ada"@en .';
const dumped = (path) => execFileSync('yaz-marcdump', [path], { encoding: 'utf8' });
const withoutLeaders = (lines) => lines.split('\n').filter((line) => /^\d{3} /.test(line));

for (const { place, install } of PLACES.filter(({ isThere }) => isThere)) {
  test(`the held records are written in each format, as their profile has edited them, ${place}`, async () => {
    const { run, write, json, start, cwd, data } = await install();
    mkdirSync(join(data, 'config', 'sources'), { recursive: true });
    write('accession-data/config/sources/gpo.yaml', 'rules:\n  - add: "949 __ $l online"\n');
    write('accession-data/config/publish.yaml', 'sources: [people]\nhide: [9XX]\n');
    await run(write('a.mrc', Buffer.concat([book('007', 'Café $5'), book(8, '=1+1'), book(9)])), '--source', 'gpo');
    await run(write('gone.mrc', book(9, 'Book 9', 'd')), '--source', 'gpo');
    await run(write('people.nt', `${PERSON}\n`), '--source', 'people');
    const fields = ['001 007', '245 00 $a Café $5', '949    $l online', '001 8', '245 00 $a =1+1', '949    $l online'];

    expect(await json('export', '--source', 'GPO', '--out', 'gpo.mrc')).toMatchObject({ records: 2, leftOut: 0 });
    expect(withoutLeaders(dumped(join(cwd, 'gpo.mrc')))).toEqual(fields);

    const all = await start('export', '--format', 'MARC-XML', '--out', 'new/all.dat');
    expect(all).toMatchObject({ status: 0, stdout: expect.stringMatching(/2 records .* 1 RDF record was left out/) });
    expect(withoutLeaders(fieldsOf(join(cwd, 'new/all.dat')))).toEqual(fields);

    const text = await start('export', '--source', 'gpo', '--format', 'mrk');
    expect(text.stdout).toMatch(/^=LDR .*\n=001 {2}007\n=245 {2}00\$aCafé \{dollar\}5\n=949 {2}\\\\\$lonline\n\n=LDR/);

    expect(triplesOf((await start('export', '--source', 'people', '--format', 'ttl')).stdout)).toEqual([PERSON]);
    const both = await start('export', '--source', 'people', '--source', 'gpo', '--format', 'turtle');
    expect(triplesOf(both.stdout)).toEqual(expect.arrayContaining([PERSON, expect.stringContaining('"=1+1"')]));

    const rows = (await start('export', '--format', 'csv')).stdout.trimEnd().split('\n');
    expect(rows.map((row) => row.split(',').slice(0, 4).join())).toEqual([
      'source,format,id,title',
      'gpo,marc,007,Café $5',
      "gpo,marc,8,'=1+1",
      'people,rdf,https://example.org/ada,Ada',
    ]);
  });
}

test('a record that the format cannot hold is named, and the earlier file stays until a whole one replaces it', async () => {
  const { run, write, start, cwd } = installation();
  await run(write('a.mrc', books(3)), write('long.xml', marcXml('long', `${'x'.repeat(10_000)}\nmore`)));
  chmodSync(join(cwd, write('out', 'earlier')), 0o600);
  const before = readdirSync(cwd);
  for (const format of ['iso2709', 'mrk']) {
    const refused = { status: 2, stdout: '', stderr: expect.stringMatching(/^long of .*MARCXML/) };
    expect(await start('export', '--format', format, '--out', 'out')).toMatchObject(refused);
    expect(await start('export', '--format', format)).toMatchObject(refused);
  }
  expect([readdirSync(cwd), readFileSync(join(cwd, 'out'), 'utf8')]).toEqual([before, 'earlier']);

  await start('export', '--format', 'marcxml', '--out', 'out');
  expect(fieldsOf(join(cwd, 'out')).match(/^001 /gm)).toHaveLength(4);
  expect(statSync(join(cwd, 'out')).mode & 0o777).toBe(0o600);
});

test('a wrong call says what would be right, and writes nothing', async () => {
  const { run, write, start, cwd } = installation();
  await run(write('people.nt', `${PERSON}\n`));
  const before = readdirSync(cwd);
  for (const [args, message] of [
    [['--out', 'a.mrc'], 'ask for --format turtle'],
    [['--out', 'a.json'], 'give --format'],
    [['--format', 'pdf'], 'expected one of iso2709'],
    [['--source', 'nobody', '--out', 'a.ttl'], 'no source "nobody"'],
    [['--format', 'csv', '--out', 'accession-data'], 'is a folder'],
  ]) {
    expect(await start('export', ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  }
  expect(readdirSync(cwd)).toEqual(before);
});
