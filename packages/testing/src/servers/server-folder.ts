import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface ServerFolder {
  readonly path: string;
  remove(): Promise<void>;
}

// The second try is for a server that was still writing as it died.
const REMOVE_AT_END_OF_INPUT = 'read -r _; rm -rf "$1" || { sleep 1; rm -rf "$1"; }';

/** A folder that goes when this process does, however that ends: a server's files take hundreds of megabytes. */
export function serverFolder(name: string): ServerFolder {
  const path = mkdtempSync(join(tmpdir(), `accession-${name}-`));
  const remover = spawn('/bin/sh', ['-c', REMOVE_AT_END_OF_INPUT, 'sh', path], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const removed = once(remover, 'exit');
  return {
    path,
    async remove(): Promise<void> {
      remover.stdin.destroy();
      await removed;
    },
  };
}
