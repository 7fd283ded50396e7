import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { eventually, runScript } from '@accession/testing';
import { expect, test } from 'vitest';

const run = (...args) => runScript(fileURLToPath(new URL('program.ts', import.meta.url)), args);

test.each([
  [['fault'], { status: 1, stdout: '', stderr: 'no answer from amqp://***@host\n' }],
  [['wrong-setting', '-DSIZE=big'], { status: 2, stdout: '', stderr: 'SIZE is "big"\n' }],
  [['fault', '--nonsense'], { status: 2, stdout: '', stderr: expect.stringMatching(/--nonsense.*--help/s) }],
  [['--version'], { status: 0, stdout: expect.stringMatching(/^\d+\.\d+\.\d+\n$/), stderr: '' }],
])('%j ends with its status and message', async (args, expected) => {
  expect(await run(...args)).toMatchObject(expected);
});

test('the process ends when the program returns, with all its output written', async () => {
  const { status, stdout } = await run('much-output');
  expect([status, stdout.length]).toEqual([3, 5_000_000]);
});

test('SIGTERM lets the program finish', async () => {
  const program = run('waiting');
  await eventually(() => program.stdout() !== '');
  expect(await program.kill('SIGTERM')).toMatchObject({ status: 0, stdout: 'working\nfinishing\n' });
});

test('a signal that comes twice at once is one request', async () => {
  const program = run('echoed');
  await eventually(() => program.stdout() !== '');
  expect(await program.kill('SIGTERM')).toMatchObject({ status: 0 });
});

test('a later signal ends it at once', async () => {
  const program = run('stuck');
  await eventually(() => program.stdout() !== '');
  program.signal('SIGINT');
  await eventually(() => program.stdout().includes('finishing'));
  await setTimeout(1100);
  expect(await program.kill('SIGINT')).toMatchObject({ status: 1 });
});
