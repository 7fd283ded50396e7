import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { spawnNode } from '@accession/testing/standalone';
import { elsewhere } from '../elsewhere.ts';

/** The released command, in an empty folder of its own. */
export function released(checkout: string, env = {}) {
  const cwd = mkdtempSync(join(tmpdir(), 'format-1-'));
  process.on('exit', () => rmSync(cwd, { recursive: true }));
  let place = {};
  const start = (...args) =>
    spawnNode([join(checkout, 'apps/cli/dist/main.js'), ...args], { cwd, env: { ...place, ...env } });
  return {
    checkout,
    cwd,
    data: join(cwd, 'accession-data'),
    start,
    async json(...args) {
      const { stdout, stderr } = await start(...args, '--json');
      assert.notEqual(stdout, '', stderr);
      return JSON.parse(stdout);
    },
    moveTo(moment: string, machine = 'released') {
      place = elsewhere(moment, machine);
    },
  };
}
