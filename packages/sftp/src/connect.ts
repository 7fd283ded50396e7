import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { unescape as decodeLeniently } from 'node:querystring';
import { type NamedSecret, readSecret, UsageError } from '@accession/config';
import ssh2, { type ConnectConfig, type ServerHostKeyAlgorithm } from 'ssh2';
import { SftpConnection } from './connection.ts';

/** A `url` and the `sftpKeys` beside it. */
export interface SftpServer extends NamedSecret {
  readonly url: string;
  readonly keyFile?: string | undefined;
  readonly hostKey?: readonly string[] | undefined;
}

export interface SftpOptions {
  /** Where the paths of `keyFile` and `passwordFile` start. */
  readonly configFolder: string;
  /** How long the server may leave a request unanswered. */
  readonly timeoutMs: number;
  /** Cuts the connection. */
  readonly signal: AbortSignal;
}

/** A server has a key of each kind and shows only one, which need not be the one that its owner has published. */
const KINDS_OF_HOST_KEY: readonly ServerHostKeyAlgorithm[][] = [
  ['ssh-ed25519'],
  ['ecdsa-sha2-nistp256', 'ecdsa-sha2-nistp384', 'ecdsa-sha2-nistp521'],
  ['rsa-sha2-512', 'rsa-sha2-256', 'ssh-rsa'],
];

class UnknownHostKey extends UsageError {}

/** Throws a `UsageError` where another try cannot help: for an unknown host key, or a login that is refused. */
export async function connectSftp(server: SftpServer, options: SftpOptions): Promise<SftpConnection> {
  const login = await loginFor(server, options.configFolder);
  try {
    return await connect(server, login, options);
  } catch (error) {
    if (!(error instanceof UnknownHostKey) || !server.hostKey) throw error;
    for (const serverHostKey of KINDS_OF_HOST_KEY) {
      try {
        return await connect(server, { ...login, algorithms: { serverHostKey } }, options);
      } catch (other) {
        if (other instanceof UsageError && !(other instanceof UnknownHostKey)) throw other;
      }
    }
    throw error;
  }
}

async function loginFor(server: SftpServer, configFolder: string): Promise<ConnectConfig> {
  const username = decodeLeniently(new URL(server.url).username);
  if (!username) throw new UsageError('its url names no user: expected one like sftp://library@ftp.example.com/out/');
  const password = await readSecret(server, configFolder);
  if (server.keyFile === undefined) return { username, password, tryKeyboard: password !== undefined };

  const privateKey = await readFile(resolve(configFolder, server.keyFile)).catch(({ code }: NodeJS.ErrnoException) => {
    throw new UsageError(`its keyFile cannot be read (${code}): expected a path that starts at ${configFolder}`);
  });
  const key = ssh2.utils.parseKey(privateKey, password);
  if (key instanceof Error || !key.isPrivateKey()) {
    throw new UsageError(
      "its keyFile holds no private key in OpenSSH's format, or needs a passphrase, which passwordFile gives",
    );
  }
  return { username, privateKey, passphrase: password };
}

async function connect(server: SftpServer, login: ConnectConfig, options: SftpOptions): Promise<SftpConnection> {
  const { host, hostname, port } = new URL(server.url);
  const client = new ssh2.Client();
  const connection = new SftpConnection(client, host, options);
  let unknownKey: string | undefined;
  const hostVerifier = (key: Buffer): boolean => {
    const shown = `SHA256:${hash('sha256', key, 'base64').replace(/=+$/, '')}`;
    if (!server.hostKey?.includes(shown)) unknownKey = shown;
    return unknownKey === undefined;
  };
  client.on('keyboard-interactive', (_name, _instructions, _language, prompts, answer) =>
    answer(prompts.map(() => login.password ?? '')),
  );
  try {
    const address = { host: hostname.replace(/^\[|\]$/g, ''), port: Number(port || 22) };
    await connection.open({ ...login, ...address, hostVerifier, readyTimeout: 0 });
    return connection;
  } catch (error) {
    connection.close();
    if (unknownKey) throw new UnknownHostKey(describeUnknownKey(host, unknownKey, server));
    if ((error as { level?: string }).level !== 'client-authentication') throw error;
    throw new UsageError(`${host} refused the login: check the user in the url, and the password or the key`);
  }
}

function describeUnknownKey(host: string, shown: string, { hostKey }: SftpServer): string {
  return hostKey
    ? `${host} shows another host key than hostKey names, so it may be another server. ` +
        `Only if its owner confirms the new key, change the line to hostKey: ${shown}`
    : `the host key of ${host} is not known. If its owner confirms the key, add below url the line hostKey: ${shown}`;
}
