import { posix } from 'node:path';
import type { SftpServer } from '@accession/sftp';
import { pathOf } from '@accession/sftp/keys';
import { DestinationFault } from '../../kind.ts';
import { asFault, type Folder } from './folder.ts';

const TIMEOUT_MS = 60_000;

/** The folder must be there. */
export async function sftpFolder(server: SftpServer, configFolder: string, signal: AbortSignal): Promise<Folder> {
  const { connectSftp } = await import('@accession/sftp');
  const [path, { host }] = [pathOf(server.url), new URL(server.url)];
  const fail = asFault(`SFTP to ${host} failed`, signal);
  const sftp = await connectSftp(server, { configFolder, timeoutMs: TIMEOUT_MS, signal }).catch(fail);
  const at = (name: string): string => posix.join(path, name);

  const folder: Folder = {
    async list(prefix) {
      const files = await sftp.list(path, (name) => name.startsWith(prefix)).catch(fail);
      if (!files) throw new DestinationFault(`${host} has no folder ${path}: make it, or correct the url`);
      return new Map(files.map(({ name, size }) => [name, size]));
    },
    read: (name) => sftp.read(at(name)),
    write: (name, content) => sftp.write(at(name), content).catch(fail),
    rename: (from, to) => sftp.rename(at(from), at(to)).catch(fail),
    remove: (name) => sftp.remove(at(name)).catch(fail),
    close: () => sftp.close(),
  };
  try {
    await folder.list('');
    return folder;
  } catch (error) {
    folder.close();
    throw error;
  }
}
