import { findCondaProgram } from '../programs.ts';
import { freePort } from './ports.ts';
import type { Recipe } from './recipe.ts';

export interface MongoDbAddress {
  /** `mongodb://127.0.0.1:PORT/DATABASE` */
  readonly url: string;
  readonly database: string;
}

export interface MongoDbOptions {
  /** More arguments for mongod, like `['--setParameter', 'notablescan=1']`. */
  readonly args?: readonly string[];
}

export const mongodb: Recipe<MongoDbAddress, MongoDbOptions, MongoDbAddress> = {
  find: () => findCondaProgram('mongod'),

  async prepare(program, folder, { args = [] }) {
    const port = await freePort();
    const place = ['--dbpath', folder, '--bind_ip', '127.0.0.1', '--port', String(port), '--nounixsocket'];
    const lean = ['--wiredTigerCacheSizeGB', '0.5', '--setParameter', 'diagnosticDataCollectionEnabled=false'];
    return {
      address: { url: `mongodb://127.0.0.1:${port}/accession`, database: 'accession' },
      command: [...program, ...place, ...lean, ...args],
      isReady: (output) => output.includes('Waiting for connections'),
    };
  },

  reserve: async ({ url }, namespace) => ({ url: new URL(`/${namespace}`, url).href, database: namespace }),
};
