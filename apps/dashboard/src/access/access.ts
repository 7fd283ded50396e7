import { readFileSync } from 'node:fs';
import { BlockList, isIP } from 'node:net';
import { UsageError } from '@accession/config';
import { type DashboardSettings, token as tokenValue } from '../settings.ts';

/** Who may use the dashboard. */
export interface Access {
  /** The token as it was at the start. If there is none, anyone who asks directly from this machine is staff. */
  readonly token: string | undefined;
  readonly tokenFile: string | undefined;
  /** The names that it answers to, beside IP addresses. */
  readonly hosts: readonly string[];
}

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

/** Refuses settings that would leave the dashboard open to other machines. */
export function readAccess(settings: DashboardSettings): Access {
  const { HOST, ACCESSION_HOSTS: names = [] } = settings;
  const token = tokenOf(settings);
  if (token === undefined && !isLoopback(HOST)) {
    throw new UsageError(
      `HOST is "${HOST}", which other machines can reach: set ACCESSION_TOKEN or ACCESSION_TOKEN_FILE, or listen on 127.0.0.1`,
    );
  }
  if (token === undefined && names.length > 0) {
    throw new UsageError(
      'ACCESSION_HOSTS is set, so other machines can reach the dashboard: set ACCESSION_TOKEN or ACCESSION_TOKEN_FILE',
    );
  }
  return { token, tokenFile: settings.ACCESSION_TOKEN_FILE, hosts: ['localhost', HOST.toLowerCase(), ...names] };
}

export function isLoopback(host: string): boolean {
  const version = isIP(host);
  return version === 0 ? host.toLowerCase() === 'localhost' : LOOPBACK.check(host, version === 4 ? 'ipv4' : 'ipv6');
}

function tokenOf({ ACCESSION_TOKEN: given, ACCESSION_TOKEN_FILE: file }: DashboardSettings): string | undefined {
  if (file === undefined) return given;
  if (given !== undefined) throw new UsageError('ACCESSION_TOKEN and ACCESSION_TOKEN_FILE are both set: expected one');
  return readTokenFile(file);
}

export function readTokenFile(file: string): string {
  let text: string;
  try {
    text = readFileSync(file, 'utf8');
  } catch (error) {
    // The path is not shown, in case the token itself was put there.
    throw new UsageError(`the file of ACCESSION_TOKEN_FILE cannot be read (${(error as NodeJS.ErrnoException).code})`);
  }
  const token = tokenValue.parse(text);
  if (token === undefined) throw new UsageError(`${file} holds no token: expected ${tokenValue.expected}`);
  return token;
}
