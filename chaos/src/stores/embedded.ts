import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { text } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { readSettings } from '@accession/config';
import { silentLogger } from '@accession/logger';
import { DAYS_PREFIX, dayViewKey, INDEX_KEY, openView } from '@accession/query-api';
import { openStorage, s3Settings } from '@accession/storage';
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
    files: async (bucket) => (bucket === 'archive' ? archiveIn : viewsIn)(join(data, bucket)),
    close: async () => {},
  };
}

function archiveIn(folder: string): Map<string, string> {
  const days = filesBelow(folder).filter((key) => key.endsWith('.gz'));
  return new Map(
    days.map((key) => [key.slice(0, -'.gz'.length), gunzipSync(readFileSync(join(folder, key))).toString()]),
  );
}

/** A folder has no file for most views, so this follows the links from the index and from every day. */
async function viewsIn(folder: string): Promise<Map<string, string>> {
  const opening = { log: silentLogger, signal: new AbortController().signal, patienceMs: 0 };
  const query = await openStorage({ folder }, readSettings(s3Settings, []), opening);
  const keys = new Set([INDEX_KEY, ...(await query.folders(DAYS_PREFIX)).map(dayViewKey)]);
  const views = new Map<string, string>();
  for (const key of keys) {
    const file = await openView(query, key);
    if (!file) continue;
    const view = await text(file.read(0, file.bytes)).finally(() => file.close());
    views.set(key, view);
    for (const [link] of view.matchAll(/collected\/[^"]+/g)) keys.add(decodeURIComponent(link));
  }
  return views;
}

export function filesBelow(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)));
}
