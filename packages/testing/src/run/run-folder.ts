import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Names the folder through which the test files' processes reach vitest's main process. */
export const RUN_FOLDER = 'ACCESSION_TEST_RUN';

function inRunFolder(name: string): string {
  const folder = process.env[RUN_FOLDER];
  if (folder === undefined) throw new Error("this needs the global setup of the project's vitest.config.ts");
  return join(folder, name);
}

/** Where the main process hands out the shared servers. */
export function serversSocket(): string {
  return inRunFolder('servers.sock');
}

export function noteMissing(program: string): void {
  appendFileSync(inRunFolder('missing'), `${program}\n`);
}

/** The servers and tools that a test asked for in vain. */
export function missingPrograms(): string[] {
  if (process.env[RUN_FOLDER] === undefined || !existsSync(inRunFolder('missing'))) return [];
  return [...new Set(readFileSync(inRunFolder('missing'), 'utf8').trim().split('\n'))].sort();
}
