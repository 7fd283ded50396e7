import { extname } from 'node:path';
import { INDEX_KEY } from '@accession/query-api';
import { Hono } from 'hono';
import { admitTo, isStaff } from '../access/gate.ts';
import type { Dashboard, Env, Exchange, Routes } from '../dashboard.ts';
import { MEDIA_TYPES } from '../reading/dumps.ts';
import { openExportFile, publicManifest } from '../reading/export-files.ts';
import { QueryFiles } from '../reading/query-files.ts';
import { Refusal } from '../refusal.ts';
import { inMemory, sendPublished } from './send-published.ts';

// The archive may share the bucket, and its `deposits.json` holds the sources that the API leaves out.
const API_FILE = /^index\.json$|\/events\.json$/;

/** The dumps and the query API. The API is at the root, where its own links lead. A file that is not public gives 404. */
export function publishedRoutes({ exports, query }: Dashboard): Routes {
  const queryFiles = new QueryFiles(query);
  const sendKey = async (c: Exchange, key: string): Promise<Response> => {
    const file = API_FILE.test(key) && (await queryFiles.open(key, (scope) => admitTo(c, scope)));
    if (!file) throw new Refusal(404, 'the query API has no such file');
    return sendPublished(c, file, MEDIA_TYPES.json).finally(() => file.close());
  };

  return new Hono<Env>()
    .get(`/${INDEX_KEY}`, (c) => sendKey(c, INDEX_KEY))
    .get('/collected/:key{.*}', (c) => sendKey(c, `collected/${c.req.param('key')}`))
    .get('/exports/:name', async (c) => {
      const name = c.req.param('name');
      const type = MEDIA_TYPES[extname(name).slice(1) as keyof typeof MEDIA_TYPES];
      const isManifest = type === MEDIA_TYPES.json;
      const found = await openExportFile(exports, name);
      try {
        if (found && isManifest && isStaff(c)) return await sendPublished(c, found.file, type);
        if (!found || !admitTo(c, found.scope)) throw new Refusal(404, 'there is no such dump');
        if (!isManifest) return await sendPublished(c, found.file, type, name);
        return await sendPublished(c, inMemory(await publicManifest(found.file), found.file.modified), type);
      } finally {
        await found?.file.close();
      }
    });
}
