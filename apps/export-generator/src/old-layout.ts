import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { UsageError } from '@accession/config';
import { exportFolderOf } from './exporter.ts';
import type { ServiceSettings } from './settings.ts';

/** A stack on 0.x mounts /data/exports and no /share. Its dumps would be written inside the container, and lost. */
export function refuseOldLayout(settings: ServiceSettings): void {
  const [share, output] = [resolve(settings.SHARE_DIR), exportFolderOf(settings)];
  const old = join(dirname(share), 'data', 'exports');
  if (!output.startsWith(share + sep) || !existsSync(old) || isProvided(share, output)) return;
  throw new UsageError(
    [
      `${old} is there and ${share} is not mounted, as in a stack made for version 0.x of the download generator.`,
      `1. Mount the same folder on ${output} instead of on ${old}.`,
      '2. Run this image once with the argument "migrate", which moves the tasks and exports to the current model.',
      "3. Serve the dumps by that model, through the stack's file service.",
    ].join('\n'),
  );
}

/** Something is mounted on the shared folder or below it, or dumps were written there before. */
function isProvided(share: string, output: string): boolean {
  const isMounted = (path: string): boolean => existsSync(path) && statSync(path).dev !== statSync(dirname(share)).dev;
  return isMounted(share) || isMounted(output) || (existsSync(output) && readdirSync(output).length > 0);
}
