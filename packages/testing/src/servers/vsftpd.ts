import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { makeCertificate } from '../certificate.ts';
import { freePort } from './ports.ts';
import type { Recipe } from './recipe.ts';

export interface VsftpdAddress {
  /** `ftp://127.0.0.1:PORT`, which takes anyone, with or without TLS. Its paths are this machine's. */
  readonly url: string;
  /** An empty folder, in which the user starts. */
  readonly folder: string;
  /** Its certificate, which nobody has signed. */
  readonly caFile: string;
}

export interface VsftpdOptions {
  /** More lines for its configuration, like `implicit_ssl=YES`. */
  readonly config?: readonly string[];
}

const VSFTPD = '/usr/sbin/vsftpd';

export const vsftpd: Recipe<VsftpdAddress, VsftpdOptions, { readonly folder: string }> = {
  find: () => (existsSync(VSFTPD) ? [VSFTPD] : undefined),

  async prepare(program, home, { config = [] }) {
    const port = await freePort();
    const folder = join(home, 'files');
    mkdirSync(folder);
    const { certificateFile, keyFile } = makeCertificate(home);
    const lines = [
      'listen=YES',
      'listen_address=127.0.0.1',
      `listen_port=${port}`,
      'background=NO',
      'run_as_launching_user=YES',
      'anonymous_enable=YES',
      `anon_root=${folder}`,
      'ssl_enable=YES',
      'allow_anon_ssl=YES',
      `rsa_cert_file=${certificateFile}`,
      `rsa_private_key_file=${keyFile}`,
      ...config,
    ];
    writeFileSync(join(home, 'vsftpd.conf'), `${lines.join('\n')}\n`);
    return {
      address: { url: `ftp://127.0.0.1:${port}`, folder, caFile: certificateFile },
      command: [...program, join(home, 'vsftpd.conf')],
      async isReady() {
        const socket = connect(port, '127.0.0.1');
        await once(socket, 'connect').finally(() => socket.destroy());
        return true;
      },
    };
  },

  async reserve(address, namespace) {
    const folder = join(address.folder, namespace);
    mkdirSync(folder);
    return { folder };
  },
};
