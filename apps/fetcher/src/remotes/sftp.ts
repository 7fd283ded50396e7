import { connectSftp, type SftpFile } from '@accession/sftp';
import { filterFor, placeOf } from './names.ts';
import { Refused, type Remote, type RemoteFile, type RemoteOptions } from './remote.ts';

const NO_SUCH_FILE = 2;
const PERMISSION_DENIED = 3;

export async function openSftp({ keys, isIgnored, ...options }: RemoteOptions): Promise<Remote> {
  const sftp = await connectSftp(keys, options);
  const { folder, pattern } = placeOf(keys.url);

  const listIn = async (path: string, wanted: string): Promise<RemoteFile[] | undefined> => {
    const files = await sftp.list(path, filterFor([wanted], isIgnored));
    return files?.map((file) => remoteFile(path + file.name, file));
  };
  const listFrom = async (path: string): Promise<RemoteFile[] | undefined> => {
    if (pattern.includes('*')) return listIn(path, pattern);
    const file = await sftp.stat(path + pattern);
    if (file) return [remoteFile(path + pattern, file)];
    return (await listIn(`${path + pattern}/`, '*')) ?? listIn(path, pattern);
  };

  return {
    async list() {
      // Vendors give a path from where the user starts as often as one from the root.
      const files = (await listFrom(folder).catch(refuse)) ?? (await listFrom(`.${folder}`).catch(refuse));
      if (!files) throw new Refused(`${new URL(keys.url).host} has no folder ${folder}`);
      return files;
    },
    async look({ address }) {
      const file = await sftp.stat(address).catch(refuse);
      return file && remoteFile(address, file);
    },
    read: async ({ address }, start) => ({ start, body: refusing(sftp.read(address, start)), showsCuts: true }),
    close: () => sftp.close(),
  };
}

function remoteFile(address: string, { name, size, modifiedAt }: SftpFile): RemoteFile {
  return { key: name, name, address, size, modifiedAt, version: `${size} ${modifiedAt}` };
}

async function* refusing(body: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  try {
    yield* body;
  } catch (error) {
    refuse(error as Error);
  }
}

function refuse(error: Error & { code?: unknown }): never {
  throw error.code === NO_SUCH_FILE || error.code === PERMISSION_DENIED ? new Refused(error.message) : error;
}
