import { open } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { unlessAbsent } from '@accession/disk';
import { isKey } from '@accession/storage';
import { Hono } from 'hono';
import type { Dashboard, Env, Exchange, Routes } from '../dashboard.ts';
import { INDEX_KEY } from '../reading/days.ts';
import { isPublished, MEDIA_TYPES } from '../reading/dumps.ts';
import { Refusal } from '../refusal.ts';
import { sendFile, sendOpenFile } from './send-file.ts';

/** The dumps and the query API, which anyone may read. The API is at the root, where its own links lead. */
export function publishedRoutes({ exports, query }: Dashboard): Routes {
  const sendKey = async (c: Exchange, key: string): Promise<Response> => {
    if (!isKey(key) || !(await query.readStart(key, 1))) throw new Refusal(404, 'the query API has no such file');
    return sendFile(c, { type: MEDIA_TYPES.json, content: query.read(key) });
  };

  return new Hono<Env>()
    .get(`/${INDEX_KEY}`, (c) => sendKey(c, INDEX_KEY))
    .get('/collected/:key{.*}', (c) => {
      const key = `collected/${c.req.param('key')}`;
      // The archive may share the bucket, and its `deposits.json` holds the sources that the API leaves out.
      if (!key.endsWith('/events.json')) throw new Refusal(404, 'the query API has no such file');
      return sendKey(c, key);
    })
    .get('/exports/:name', async (c) => {
      const name = c.req.param('name');
      const file = isPublished(name) ? await open(join(exports, name)).catch(unlessAbsent) : undefined;
      if (!file) throw new Refusal(404, 'there is no such dump');
      const type = MEDIA_TYPES[extname(name).slice(1) as keyof typeof MEDIA_TYPES];
      return sendOpenFile(c, file, type, type === MEDIA_TYPES.json ? undefined : name).finally(() => file.close());
    });
}
