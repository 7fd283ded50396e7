import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { installation } from './accession.ts';

const line = (subject, property, value) =>
  `<https://example.org/${subject}> <https://example.org/${property}> ${value} .\n`;

/** A dump that was cut between two values of one property. */
function splitDump() {
  const accession = installation();
  mkdirSync(join(accession.cwd, 'dump'));
  accession.write('dump/1.nt', line('a', 'name', '"Ann"') + line('b', 'topic', '"tides"'));
  accession.write('dump/2.nt', line('b', 'topic', '"dunes"') + line('c', 'name', '"Cy"'));
  accession.write('dump/3.nt', line('c', 'topic', '"reefs"'));
  return accession;
}

test('files of a folder do not replace values of each other, and --together then loads them all', async () => {
  const { run, start } = splitDump();
  const { status, stdout } = await start('run', 'dump');
  expect([status, stdout]).toEqual([3, expect.stringMatching(/ambiguous.*1\.nt.*--together.*in order/)]);
  expect((await run()).dumps.ttl).toContain('"tides"');

  const together = await run('dump', '--together');
  expect(together).toMatchObject({ status: 0, jobs: { length: 1 }, counts: { read: 3, rejected: 0 } });
  for (const value of ['Ann', 'tides', 'dunes', 'Cy', 'reefs']) expect(together.dumps.ttl).toContain(`"${value}"`);
});

test('where the files are then listed in order, the later counts', async () => {
  const { run } = splitDump();
  await run('dump');
  const { status, dumps } = await run('dump/1.nt', 'dump/2.nt', 'dump/3.nt');
  expect([status, dumps.ttl.includes('"dunes"'), dumps.ttl.includes('"tides"')]).toEqual([0, true, false]);
});

test('a label replaces only the one in its own language', async () => {
  const { run, write } = installation();
  const labels = ['"Luik"@nl', '"Liege"@fr', '"Liège"@FR'];
  const { dumps } = await run(...labels.map((label, index) => write(`${index}.nt`, line('a', 'label', label))));
  expect(
    dumps.ttl
      .toLowerCase()
      .match(/"l[^"]*"@\w+/g)
      .sort(),
  ).toEqual(['"liège"@fr', '"luik"@nl']);
});

test('the record limit holds after merging', async () => {
  const { run, write } = installation({ MAX_RECORD_BYTES: '100000' });
  const files = ['p', 'q', 'r'].map((name) => write(`${name}.nt`, line('a', name, `"${name.repeat(40_000)}"`)));
  const { status, jobs, dumps } = await run(...files);
  expect(jobs.map(({ counts }) => counts)).toMatchObject([{ created: 1 }, { updated: 1 }, { rejected: 1 }]);
  expect([status, dumps.ttl.includes('qqqq'), dumps.ttl.includes('rrrr')]).toEqual([3, true, false]);
});
