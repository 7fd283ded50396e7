import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { spawnApp } from '@accession/testing/standalone';
import type { Activity } from '../faults/moments.ts';
import { type Stores, today } from './stores.ts';

export function embeddedStores(data: string, activity: Activity): Stores {
  for (const store of ['queue', 'jobs', 'catalogue'] as const) activity.watch(store, join(data, 'state'), store);
  for (const bucket of ['archive', 'query']) {
    activity.watch('storage', join(data, bucket));
    activity.watch('storage', join(data, bucket, 'collected', today()));
  }
  return {
    env: {},
    ledgerEnv: {},
    links: [],
    async select(query) {
      const { status, stdout, stderr } = await spawnApp('cli', ['query', query, '--json', '--data', data]);
      if (status !== 0) throw new Error(`accession query failed: ${stderr}`);
      return stdout;
    },
    async files(bucket) {
      const folder = join(data, bucket);
      return new Map(filesBelow(folder).map((key) => [key, readFileSync(join(folder, key), 'utf8')]));
    },
    close: async () => {},
  };
}

export function filesBelow(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)));
}
