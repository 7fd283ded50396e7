import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Namespaced, startProxy } from '@accession/testing/standalone';
import type { Site } from '../site.ts';
import { applySets } from './read-sets.ts';

/** Below an empty folder. While it is down, a file stands in the folder's place. */
export async function folderSite(parent: string): Promise<Site> {
  const [folder, away] = [join(parent, 'sets'), join(parent, 'away')];
  mkdirSync(folder);
  let isAway = false;
  return {
    yaml: `type: files\nfolder: ${folder}\nsplit: 50\n`,
    takesEveryKind: true,
    held: async () => applySets(isAway ? away : folder),
    async setDown(isDown) {
      if (isDown === isAway) return;
      isAway = isDown;
      if (isDown) {
        renameSync(folder, away);
        writeFileSync(folder, '');
      } else {
        rmSync(folder);
        renameSync(away, folder);
      }
    },
    async close() {},
  };
}

export async function sftpSite({ url, folder, keyFile, hostKey }: Namespaced<'openssh'>): Promise<Site> {
  const proxy = await startProxy(url);
  return {
    yaml: `type: files\nurl: ${proxy.url}${folder}\nkeyFile: ${keyFile}\nhostKey: ${hostKey}\nformat: marcxml\n`,
    takesEveryKind: true,
    held: async () => applySets(folder),
    setDown: async (isDown) => (isDown ? proxy.refuse() : proxy.resume()),
    close: () => proxy.close(),
  };
}
