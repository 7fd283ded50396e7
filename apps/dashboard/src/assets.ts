import { readFile } from 'node:fs/promises';
import { Hono } from 'hono';
import type { Env, Routes } from './dashboard.ts';

const TYPES = {
  'base.css': 'text/css; charset=utf-8',
  'pages.css': 'text/css; charset=utf-8',
  'search.css': 'text/css; charset=utf-8',
  'sources.css': 'text/css; charset=utf-8',
  'draft.js': 'text/javascript; charset=utf-8',
  'live.js': 'text/javascript; charset=utf-8',
  'upload.js': 'text/javascript; charset=utf-8',
  'icon.svg': 'image/svg+xml',
};

/** The folder `assets/` lies beside this file, and the bundler puts a copy beside the bundle. */
export function assetRoutes(): Routes {
  const routes = new Hono<Env>();
  for (const [name, type] of Object.entries(TYPES)) {
    const path = new URL(`./assets/${name}`, import.meta.url);
    routes.get(`/assets/${name}`, async (c) => c.body(await readFile(path, 'utf8'), 200, { 'content-type': type }));
  }
  return routes;
}
