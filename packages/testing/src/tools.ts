import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** Whether a program is on the PATH, for `test.skipIf`. In CI no test is skipped, so a missing one is an error. */
export function hasTool(name: string): boolean {
  const found = (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, name)));
  if (!found && process.env.CI) throw new Error(`${name} is not installed, and no test may be skipped in CI`);
  return found;
}
