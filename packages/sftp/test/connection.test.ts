import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '@accession/config';
import { collect, hasServer, sharedServer, startProxy, temporaryFolder } from '@accession/testing';
import ssh2 from 'ssh2';
import { describe, expect, onTestFinished, test } from 'vitest';
import { connectSftp, type SftpConnection, type SftpServer } from '../src/index.ts';
import { serverUrl } from '../src/keys.ts';

async function connect(server: SftpServer, timeoutMs = 20_000): Promise<SftpConnection> {
  const connection = await connectSftp(server, { configFolder: '/', timeoutMs, signal: new AbortController().signal });
  onTestFinished(() => connection.close());
  return connection;
}

describe.skipIf(!hasServer('openssh'))('on OpenSSH', () => {
  test('a file is written, renamed, listed, read from an offset and removed', async () => {
    const { folder, ...server } = await sharedServer('openssh');
    const sftp = await connect({ ...server, hostKey: [server.hostKey] });
    const bytes = randomBytes(1_500_001);
    await sftp.write(join(folder, 'part'), [bytes.subarray(0, 70_000), bytes.subarray(70_000)]);
    await sftp.rename(join(folder, 'part'), join(folder, 'März 1.mrc'));
    expect(readFileSync(join(folder, 'März 1.mrc')).equals(bytes)).toBe(true);

    utimesSync(join(folder, 'März 1.mrc'), 1000, 1000);
    mkdirSync(join(folder, 'older'));
    symlinkSync('März 1.mrc', join(folder, 'latest'));
    symlinkSync('nothing', join(folder, 'broken'));
    const listed = (await sftp.list(folder))?.sort((a, b) => a.name.localeCompare(b.name));
    expect(listed).toEqual(['latest', 'März 1.mrc'].map((name) => ({ name, size: 1_500_001, modifiedAt: 1_000_000 })));
    expect(await sftp.list(join(folder, 'absent'))).toBeUndefined();
    expect(Buffer.concat(await collect(sftp.read(join(folder, 'latest'), 7))).equals(bytes.subarray(7))).toBe(true);

    await sftp.remove(join(folder, 'März 1.mrc'));
    expect(readdirSync(folder).sort()).toEqual(['broken', 'latest', 'older']);
  });

  test('an unknown or changed host key is refused with the line for the file, and any key of the server serves', async () => {
    const server = await sharedServer('openssh');
    const line = `hostKey: ${server.hostKey}`;
    await expect(connect({ ...server, hostKey: undefined })).rejects.toThrow(`add below url the line ${line}`);
    await expect(connect({ ...server, hostKey: [`SHA256:${'A'.repeat(43)}`] })).rejects.toThrow(`the line to ${line}`);
    expect(await (await connect({ ...server, hostKey: [server.otherHostKey] })).list(server.folder)).toEqual([]);
  });

  test('a login that is refused is a matter for the user', async () => {
    const { url, hostKey } = await sharedServer('openssh');
    const error = await connect({ url, hostKey: [hostKey] }).catch((error) => error);
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toContain('refused the login');
  });

  test.each([
    ['cut', /closed the connection|ECONNRESET|EPIPE|No response/],
    ['stall', /did not answer for 2 s/],
  ] as const)('a read fails after a %s', async (fault, message) => {
    const server = await sharedServer('openssh');
    const proxy = await startProxy(server.url);
    onTestFinished(proxy.close);
    writeFileSync(join(server.folder, 'a'), Buffer.alloc(5_000_000));
    const sftp = await connect({ ...server, url: proxy.url, hostKey: [server.hostKey] }, 2000);
    const read = async (): Promise<void> => {
      for await (const _ of sftp.read(join(server.folder, 'a'))) proxy[fault]();
    };
    await expect(read()).rejects.toThrow(message);
  });
});

// OpenSSH checks passwords only against the machine's accounts.
test.each(['password', 'keyboard-interactive'])('a server that asks by %s gets the password', async (method) => {
  const [key, passwordFile] = ['key', 'password'].map((name) => join(temporaryFolder(), name));
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  writeFileSync(passwordFile, 'sésame\n');
  const logins = [];
  const server = new ssh2.Server({ hostKeys: [readFileSync(key)] }, (client) => {
    client.on('error', () => {}).on('session', (accept) => accept().on('sftp', (open) => open()));
    client.on('authentication', (login) => {
      const accept = ([password]) => logins.push([login.username, password]) && login.accept();
      if (login.method !== method) login.reject([method]);
      else if (method === 'password') accept([login.password]);
      else login.prompt('Password:', accept);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const hostKey = [execFileSync('ssh-keygen', ['-l', '-f', key], { encoding: 'utf8' }).split(' ')[1]];
  await connect({ url: `sftp://me@library.org@127.0.0.1:${server.address().port}/`, hostKey, passwordFile });
  expect(logins).toEqual([['me@library.org', 'sésame']]);
});

test.each(['sftp://me:s3cret@host/a', 'sftp://me:s3/cret@host/a', 'sftp://me:12#s3@host/a', 'sftp://me:1/s3@host/a'])(
  'the password in %s is refused, and not repeated',
  (url) => {
    const messages = serverUrl(['sftp'])
      .safeParse(url)
      .error?.issues.map(({ message }) => message);
    expect(messages).toEqual([expect.stringContaining('holds a password')]);
    expect(messages?.join()).not.toContain('s3');
  },
);

test.each(['sftp://me@library.org@host:22/a', 'sftp://me@host:22/home/me@library.org/a'])('%s is taken', (url) => {
  expect(serverUrl(['sftp']).parse(url)).toBe(url);
});
