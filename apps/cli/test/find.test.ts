import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasServer, sharedServer } from '@accession/testing';
import { expect, test } from 'vitest';
import { books, installation } from './accession.ts';
import { given } from './places.ts';

const mrk = (id, title, isbn) =>
  `=LDR  00000nam a2200000 i 4500\n=001  ${id}\n=020  \\\\$a${isbn}\n=245  00$a${title}\n\n`;

test('find and duplicates say what is held, and follow an undo', async () => {
  const { start, json, run, write, data } = installation();
  expect(await start('find', 'tides')).toMatchObject({ status: 2, stderr: expect.stringContaining('no jobs') });
  expect(existsSync(data)).toBe(false);
  await run(write('a.mrk', mrk('a1', '=Marées, "hautes"', '0306406152')), '--source', 'a');
  const { id } = await run(write('b.mrk', mrk('b1', 'Marees hautes', '9780306406157')), '--source', 'b');

  expect(await json('find', 'hautes', 'marées', '--limit', '1')).toEqual({
    records: [{ source: 'a', id: 'a1', title: '=Marées, "hautes"' }],
    more: true,
    status: 0,
  });
  expect((await start('find', 'b1')).stdout).toBe('SOURCE  ID  TITLE\nb       b1  Marees hautes\n');
  expect((await json('duplicates')).groups).toEqual([
    [
      { source: 'a', id: 'a1' },
      { source: 'b', id: 'b1' },
    ],
  ]);
  expect((await start('duplicates', '--csv')).stdout.split('\n')).toEqual([
    'group,source,id,title,numbers',
    `1,a,a1,"'=Marées, ""hautes""",ISBN 9780306406157`,
    '1,b,b1,Marees hautes,ISBN 9780306406157',
    '',
  ]);

  await start('undo', id);
  expect((await start('duplicates')).stdout).toBe('no title is held more than once\n');
  expect(await start('find', 'b1')).toMatchObject({ status: 0, stdout: 'no held record matches "b1"\n' });
});

test('a load succeeds, with a warning, where the index cannot be written', async () => {
  const { start, write, data } = installation();
  mkdirSync(join(data, 'state'), { recursive: true });
  writeFileSync(join(data, 'state', 'search'), '');
  const { status, stderr } = await start('run', write('a.mrc', books(1)));
  expect({ status, stderr }).toEqual({ status: 0, stderr: expect.stringContaining('the search index will catch up') });
});

test.each([['embedded'], ...(hasServer('mongodb') ? [['on MongoDB']] : [])])(
  '%s, a large load leaves an index, which two commands can also make again at once',
  async (place) => {
    const mongo = place !== 'embedded' && (await sharedServer('mongodb'));
    const settings = mongo ? given({ MONGO_URI: mongo.url, MONGO_DATABASE: mongo.database }) : [];
    const { json, run, write, data } = installation();
    const folder = join(data, 'state', 'search');
    await run(write('a.mrc', books(2500)), ...settings);
    expect(existsSync(join(folder, 'index.sqlite'))).toBe(true);
    const countFound = async () => (await json('find', 'book', '--limit', '9999', ...settings)).records.length;
    expect(await countFound()).toBe(2500);
    rmSync(folder, { recursive: true });
    expect(await Promise.all([countFound(), countFound()])).toEqual([2500, 2500]);
  },
);
