import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { runApp } from '@accession/testing';
import { expect, test } from 'vitest';
import { marcChange, readCsv, setUp } from './setting-up.ts';

// Each rename is a step of publishing, so this reaches every state that the folder can be left in.
const killAtRename = (count: number) => `import fs from 'node:fs'; import { syncBuiltinESMExports } from 'node:module';
  let left = ${count};
  const fatal = (rename) => (...paths) => (left-- === 0 ? process.kill(process.pid, 'SIGKILL') : rename(...paths));
  [fs.renameSync, fs.promises.rename] = [fatal(fs.renameSync), fatal(fs.promises.rename)];
  syncBuiltinESMExports();`;

test('after a kill at any step of publishing, the same call leaves one complete set and no stray file', async () => {
  let count = 0;
  for (let wasKilled = true; wasKilled; count++) {
    const { load, data, exports, listing, run } = await setUp({ EXPORT_FILE_BASE: 'mandaten' });
    await load('books', [marcChange('1', 'Walden')]);
    const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(killAtRename(count))}` };
    wasKilled = (await runApp('export-generator', ['once', '--data', data], { env })).signal === 'SIGKILL';
    const latest = ['latest.ttl', 'latest.csv', 'latest.xml', 'latest.json', 'dcat.ttl'];
    expect([0, latest.length]).toContain(latest.filter((end) => existsSync(join(exports, `mandaten-${end}`))).length);

    expect((await run()).files).toHaveLength(3);
    const ends = [
      'T.csv',
      'T.json',
      'T.ttl',
      'T.xml',
      'dcat.ttl',
      'latest.csv',
      'latest.json',
      'latest.ttl',
      'latest.xml',
    ];
    expect(listing()).toEqual(ends.map((end) => `mandaten-${end}`));
    expect(readCsv(join(exports, 'mandaten-latest.csv'))).toHaveLength(2);
  }
  expect(count).toBeGreaterThan(5);
});
