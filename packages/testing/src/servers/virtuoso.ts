import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { findOnPath } from '../programs.ts';
import { freePort } from './ports.ts';
import type { Recipe } from './recipe.ts';

export interface VirtuosoAddress {
  /** `http://127.0.0.1:PORT/sparql`, for queries and updates. */
  readonly url: string;
  /** For `isql-vt`, as user dba with password dba. */
  readonly sqlPort: number;
}

export interface VirtuosoOptions {
  /** Where results are cut off. The default is the 10,000 that Virtuoso ships with. */
  readonly resultSetMaxRows?: number;
  /** Settings of virtuoso.ini, by section and key. */
  readonly ini?: Readonly<Record<string, Readonly<Record<string, string>>>>;
  /** SQL that it runs at each start. */
  readonly autoexec?: string;
  /** Whether anyone may update it, which needs dba's first password. By default they may. */
  readonly isOpen?: boolean;
}

const GRANT_UPDATES = `GRANT SPARQL_UPDATE TO "SPARQL"; DB.DBA.RDF_DEFAULT_USER_PERMS_SET('nobody', 7);`;

export const virtuoso: Recipe<VirtuosoAddress, VirtuosoOptions, { readonly graph: string }> = {
  find() {
    const program = findOnPath('virtuoso-t');
    return program !== undefined && findOnPath('isql-vt') !== undefined ? [program] : undefined;
  },

  async prepare(program, folder, { resultSetMaxRows = 10_000, ini = {}, autoexec, isOpen = true }) {
    const [sqlPort, httpPort] = [await freePort(), await freePort()];
    const usual: Record<string, object> = {
      Database: { DatabaseFile: 'virtuoso.db', TransactionFile: 'virtuoso.trx', ErrorLogFile: 'virtuoso.log' },
      Parameters: {
        ServerPort: `127.0.0.1:${sqlPort}`,
        DisableUnixSocket: 1,
        NumberOfBuffers: 20_000,
        MaxDirtyBuffers: 15_000,
      },
      HTTPServer: { ServerPort: `127.0.0.1:${httpPort}`, ServerThreads: 10 },
      SPARQL: { ResultSetMaxRows: resultSetMaxRows },
    };
    const lines = Object.keys({ ...usual, ...ini }).flatMap((section) => [
      `[${section}]`,
      ...Object.entries({ ...usual[section], ...ini[section] }).map(([key, value]) => `${key} = ${value}`),
    ]);
    await writeFile(join(folder, 'virtuoso.ini'), `${lines.join('\n')}\n`);
    if (autoexec !== undefined) await writeFile(join(folder, 'autoexec.isql'), autoexec);
    return {
      address: { url: `http://127.0.0.1:${httpPort}/sparql`, sqlPort },
      // A killed Virtuoso leaves its lock file, and would not start again.
      command: ['/bin/sh', '-c', 'rm -f *.lck; exec "$@"', 'sh', ...program, '+foreground'],
      async isReady(output) {
        if (!output.includes('Server online at')) return false;
        if (isOpen)
          await promisify(execFile)('isql-vt', [`127.0.0.1:${sqlPort}`, 'dba', 'dba', `exec=${GRANT_UPDATES}`]);
        return true;
      },
    };
  },

  reserve: async (_address, namespace) => ({ graph: `http://example.org/graphs/${namespace}` }),
};
