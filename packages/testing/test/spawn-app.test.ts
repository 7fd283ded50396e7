import { expect, test } from 'vitest';
import { spawnNode } from '../src/spawn-app.ts';

test('a program gets the variables whose names hold dots, and is the process whose id is given', async () => {
  const app = spawnNode(['-p', '[process.env["broker.url"], process.pid].join()'], { env: { 'broker.url': 'a=b c' } });
  expect((await app).stdout).toBe(`a=b c,${app.pid}\n`);
});
