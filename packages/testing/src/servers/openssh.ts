import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { freePort } from './ports.ts';
import type { Recipe } from './recipe.ts';

export interface OpenSshAddress {
  /** `sftp://USER@127.0.0.1:PORT`. The server's paths are this machine's, so add `folder` to it. */
  readonly url: string;
  /** An empty folder, in which the user starts. */
  readonly folder: string;
  /** The private key that it lets in. A password would need an account on this machine. */
  readonly keyFile: string;
  /** The fingerprint of the key that it shows first, as `ssh-keygen -l` prints it. */
  readonly hostKey: string;
  /** That of a key of another kind, which it has too. */
  readonly otherHostKey: string;
}

const SSHD = '/usr/sbin/sshd';

export const openssh: Recipe<OpenSshAddress, Record<never, never>, { readonly folder: string }> = {
  find: () => (existsSync(SSHD) ? [SSHD] : undefined),

  async prepare(program, home) {
    const port = await freePort();
    const folder = join(home, 'files');
    mkdirSync(folder);
    // Started by root, it wants this folder.
    if (process.getuid?.() === 0) mkdirSync('/run/sshd', { recursive: true });
    const [hostKey, otherHostKey] = [makeKey(join(home, 'host'), 'ed25519'), makeKey(join(home, 'other'), 'ecdsa')];
    const keyFile = join(home, 'client');
    makeKey(keyFile, 'ed25519');
    const config = [
      `ListenAddress 127.0.0.1:${port}`,
      `HostKey ${join(home, 'host')}`,
      `HostKey ${join(home, 'other')}`,
      `AuthorizedKeysFile ${keyFile}.pub`,
      'PidFile none',
      'StrictModes no',
      'UsePAM no',
      'PasswordAuthentication no',
      'KbdInteractiveAuthentication no',
      'DisableForwarding yes',
      'Subsystem sftp internal-sftp',
      `ForceCommand internal-sftp -d ${folder}`,
    ];
    writeFileSync(join(home, 'sshd_config'), `${config.join('\n')}\n`);
    return {
      address: { url: `sftp://${userInfo().username}@127.0.0.1:${port}`, folder, keyFile, hostKey, otherHostKey },
      command: [...program, '-D', '-e', '-f', join(home, 'sshd_config')],
      isReady: (output) => output.includes('Server listening'),
    };
  },

  async reserve(address, namespace) {
    const folder = join(address.folder, namespace);
    mkdirSync(folder);
    return { folder };
  },
};

/** Gives its fingerprint. */
function makeKey(path: string, kind: string): string {
  execFileSync('ssh-keygen', ['-q', '-t', kind, '-N', '', '-f', path]);
  return execFileSync('ssh-keygen', ['-l', '-f', path], { encoding: 'utf8' }).split(' ')[1] as string;
}
