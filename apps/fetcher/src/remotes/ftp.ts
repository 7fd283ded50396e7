import { isUtf8 } from 'node:buffer';
import { unescape as decodeLeniently } from 'node:querystring';
import { PassThrough } from 'node:stream';
import { readSecret, UsageError } from '@accession/config';
import { type AccessOptions, Client, FTPError } from 'basic-ftp';
import { explainCertificateError, readCaFile } from './certificates.ts';
import { filterFor, placeOf } from './names.ts';
import { Refused, type Remote, type RemoteFile, type RemoteOptions } from './remote.ts';

const REPLY = { goOn: 350, firstRefusal: 500, notLoggedIn: 530, noSuchFile: 550 };

export async function openFtp(options: RemoteOptions): Promise<Remote> {
  const { keys, timeoutMs, signal, isIgnored } = options;
  const { host } = new URL(keys.url);
  const client = new Client(timeoutMs);
  // Names travel as bytes, so that one which is not UTF-8 can be asked for as it was listed.
  client.ftp.encoding = 'latin1';
  const close = (): void => {
    signal.removeEventListener('abort', close);
    client.close();
  };
  signal.throwIfAborted();
  signal.addEventListener('abort', close);
  const refuse = (error: unknown, about = 'the request'): never => {
    throw isRefusal(error) ? new Refused(`${host} refused ${about} (${error.message.trim()})`) : error;
  };

  let pattern: string;
  try {
    await logIn(client, options);
    pattern = await enterFolder(client, keys.url);
  } catch (error) {
    close();
    return refuse(explainCertificateError(error, host));
  }

  const listed = async (isWanted: (name: string) => boolean): Promise<RemoteFile[]> => {
    const files: RemoteFile[] = [];
    for (const entry of await client.list().catch(unlessEmpty)) {
      if (entry.isDirectory || !isWanted(textOf(entry.name))) continue;
      const file = await describe(client, entry.name, entry.isFile ? entry : undefined);
      if (file) files.push(file);
    }
    return files;
  };

  return {
    list: () => listed(filterFor([pattern], isIgnored)).catch(refuse),
    // Some servers do not know SIZE.
    look: async ({ address, name }) =>
      (await describe(client, address)) ?? (await listed((other) => other === name).catch(refuse))[0],
    async read({ address, name }, wanted) {
      const canResume = wanted > 0 && (await client.sendIgnoringError(`REST ${wanted}`)).code === REPLY.goOn;
      const start = canResume ? wanted : 0;
      async function* body(): AsyncIterable<Buffer> {
        const stream = new PassThrough();
        const failure = client.downloadTo(stream, address, start).then(
          () => undefined,
          (error: Error) => error,
        );
        yield* stream;
        const error = await failure;
        if (error) refuse(error, name);
      }
      return { start, body: body(), showsCuts: false };
    },
    close,
  };
}

async function logIn(client: Client, { keys, configFolder }: RemoteOptions): Promise<void> {
  const { protocol, host, hostname, port, username } = new URL(keys.url);
  const password = await readSecret(keys, configFolder);
  if (/[\r\n]/.test(password ?? '')) throw new UsageError('its password has more than one line');
  const ca = await readCaFile(keys, configFolder);
  const access = (secure: AccessOptions['secure']): Promise<unknown> =>
    client.access({
      host: hostname.replace(/^\[|\]$/g, ''),
      port: Number(port || 21),
      user: bytesOf(decodeLeniently(username) || 'anonymous'),
      password: password && bytesOf(password),
      secure,
      secureOptions: { ca },
    });
  try {
    if (protocol === 'ftp:') await access(false);
    else if (port === '' || port === '21') await access(true);
    // On another port, TLS may come first. A server that wants it later answers in plain text at once.
    else await access('implicit').catch((error) => (isPlainText(error) ? access(true) : Promise.reject(error)));
  } catch (error) {
    if (!(error instanceof FTPError) || error.code !== REPLY.notLoggedIn) throw error;
    // The server's message may repeat the password.
    const said = password ? error.message.replaceAll(bytesOf(password), '***') : error.message;
    throw new UsageError(`${host} refused the login (${said.trim()}): check the url and the password`);
  }
}

/** Gives the pattern for the names in that folder. */
async function enterFolder(client: Client, url: string): Promise<string> {
  const { folder, pattern } = placeOf(url);
  const enters = (path: string): Promise<boolean> => client.cd(bytesOf(path)).then(() => true, unlessRefused(false));
  // By the standard, the path starts where the user does. Vendors often give one from the root.
  const below = folder.replace(/^\.?\/|\/$/g, '');
  if (below !== '' && !(await enters(below)) && !(await enters(`/${below}`))) {
    throw new Refused(`${new URL(url).host} has no folder ${folder}`);
  }
  return !pattern.includes('*') && (await enters(pattern)) ? '*' : pattern;
}

/** Asks for the file's size and time, since most listings give no exact time, and no size for a link. */
async function describe(
  client: Client,
  address: string,
  listed?: { readonly size: number; readonly modifiedAt?: Date | undefined },
): Promise<RemoteFile | undefined> {
  const size = listed?.size ?? (await client.size(address).catch(unlessRefused(undefined)));
  if (size === undefined) return undefined;
  const time = (await client.lastMod(address).catch(unlessRefused(undefined))) ?? listed?.modifiedAt;
  const [name, modifiedAt] = [textOf(address), time?.getTime() || undefined];
  return { key: name, name, address, size, modifiedAt, version: modifiedAt ? `${size} ${modifiedAt}` : undefined };
}

function isPlainText({ code = '' }: NodeJS.ErrnoException): boolean {
  return code === 'EPROTO' || /^ERR_SSL_(WRONG_VERSION|PACKET_LENGTH|RECORD_LAYER)/.test(code);
}

function isRefusal(error: unknown): error is FTPError {
  return error instanceof FTPError && error.code >= REPLY.firstRefusal;
}

function unlessRefused<T>(instead: T): (error: unknown) => T {
  return (error) => {
    if (isRefusal(error)) return instead;
    throw error;
  };
}

/** Some servers refuse to list a folder that is empty. */
function unlessEmpty(error: unknown): [] {
  if (isRefusal(error) && error.code === REPLY.noSuchFile && /no files/i.test(error.message)) return [];
  throw error;
}

function bytesOf(text: string): string {
  return Buffer.from(text).toString('latin1');
}

function textOf(bytes: string): string {
  const buffer = Buffer.from(bytes, 'latin1');
  return isUtf8(buffer) ? buffer.toString() : bytes;
}
