import { eventually } from '../eventually.ts';
import { spawnTethered, type Tethered } from '../tether.ts';
import type { Launch } from './recipe.ts';

const START_WITHIN_MS = 150_000;
const OUTPUT_KEPT = 200_000;

/** Starts the server's process, and resolves when it can be used. */
export async function startProcess(name: string, launch: Launch<unknown>, folder: string): Promise<Tethered> {
  const env = { PATH: process.env.PATH, HOME: folder, LANG: 'C.UTF-8', ...launch.env };
  const server = spawnTethered(launch.command, { cwd: folder, env });
  let output = '';
  for (const stream of [server.child.stdout, server.child.stderr]) {
    stream.on('data', (data: Buffer) => {
      output = (output + data).slice(-OUTPUT_KEPT);
    });
  }
  let ended = false;
  server.child.on('close', () => {
    ended = true;
  });

  try {
    await eventually(() => ended || launch.isReady(output), START_WITHIN_MS);
    if (ended) throw new Error('its process ended');
    return server;
  } catch (cause) {
    server.signalGroup('SIGKILL');
    throw new Error(`${name} did not start. Its last output:\n${output.slice(-4000)}`, { cause });
  }
}
