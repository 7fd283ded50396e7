import { execFile } from 'node:child_process';
import { open } from 'node:fs/promises';
import { promisify } from 'node:util';
import { syncFolder } from '@accession/disk';

const FEW = 32;

/** Makes the contents of these files durable. They lie below the root. */
export function flushFiles(root: string, paths: readonly string[]): Promise<void> {
  return flush(root, paths, async (path) => {
    const handle = await open(path, 'r+');
    await handle.sync().finally(() => handle.close());
  });
}

/** Makes the names in these folders durable. */
export function flushFolders(root: string, paths: readonly string[]): Promise<void> {
  return flush(root, paths, syncFolder);
}

async function flush(root: string, paths: readonly string[], flushOne: (path: string) => Promise<void>): Promise<void> {
  if (paths.length > FEW && (await flushFileSystem(root))) return;
  for (let start = 0; start < paths.length; start += FEW) {
    await Promise.all(paths.slice(start, start + FEW).map(flushOne));
  }
}

// One syncfs does the work of thousands of fsyncs, but Node has no call for it, and only Linux promises to wait for it.
async function flushFileSystem(root: string): Promise<boolean> {
  if (process.platform !== 'linux') return false;
  return promisify(execFile)('/bin/sync', ['-f', root]).then(
    () => true,
    () => false,
  );
}
