import { createHmac, randomBytes } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { syncFolder } from '@accession/disk';

export const SESSION_SECONDS = 12 * 60 * 60;

/**
 * Each session that is open is an empty file. So a restart neither ends a session nor brings one back, and losing the
 * folder only signs everyone out. A file's name gives away neither the cookie nor the token.
 */
export class Sessions {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Gives the cookie's value. */
  async begin(token: string): Promise<string> {
    await mkdir(this.#folder, { recursive: true });
    for (const name of await readdir(this.#folder)) {
      if (endOf(name) <= Date.now()) await rm(join(this.#folder, name), { force: true });
    }
    const cookie = `${Date.now() + SESSION_SECONDS * 1000}.${randomBytes(24).toString('hex')}`;
    await writeFile(this.#pathOf(cookie, token), '');
    return cookie;
  }

  isOpen(cookie: string, token: string): boolean {
    return endOf(cookie) > Date.now() && existsSync(this.#pathOf(cookie, token));
  }

  async end(cookie: string, token: string): Promise<void> {
    await rm(this.#pathOf(cookie, token), { force: true });
    await syncFolder(this.#folder);
  }

  endAll(): void {
    rmSync(this.#folder, { force: true, recursive: true });
  }

  #pathOf(cookie: string, token: string): string {
    return join(this.#folder, `${endOf(cookie)}.${createHmac('sha256', token).update(cookie).digest('hex')}`);
  }
}

function endOf(cookieOrName: string): number {
  return Number.parseInt(cookieOrName, 10);
}
