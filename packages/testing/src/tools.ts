import { findOnPath } from './programs.ts';
import { noteMissing } from './run/run-folder.ts';
import { isInstalled, type ServerName } from './servers/start-server.ts';

/** Whether a program is on the PATH, for `test.skipIf`. In CI no test is skipped, so a missing one is an error. */
export function hasTool(name: string): boolean {
  return findOnPath(name) !== undefined || lack(name);
}

/** Whether a server can be started here, for `describe.skipIf`. The quick run starts none. In CI a missing one is an error. */
export function hasServer(name: ServerName): boolean {
  if (process.env.ACCESSION_TEST_QUICK) return false;
  return isInstalled(name) || lack(name);
}

/** The same for anything else that a test needs. */
export function has(what: string, isThere: boolean): boolean {
  return isThere || lack(what);
}

function lack(name: string): false {
  if (process.env.CI) {
    throw new Error(`${name} is not installed, and no test may be skipped in CI: run scripts/install-servers`);
  }
  noteMissing(name);
  return false;
}
