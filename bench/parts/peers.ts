import { execFileSync, spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { newFolder, secondsOf, type Timed } from './measure.ts';

/** Ends the benchmark if the program that it compares with is missing. */
export function requirePeer(program: string, packages: string): void {
  if (spawnSync(program, ['--version']).error === undefined) return;
  console.log(`left out: it needs ${program}, which Debian has in ${packages}`);
  process.exit();
}

/** Runs a shell command in an empty folder, with the file as `$1`. */
export async function measureShell(command: string, file: string): Promise<Timed> {
  const cwd = newFolder();
  const seconds = await secondsOf(() => execFileSync('sh', ['-c', command, 'sh', file], { cwd }));
  rmSync(cwd, { recursive: true });
  return { seconds };
}
