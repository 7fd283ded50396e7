import { INDEX_KEY } from '@accession/query-api';
import { Hono } from 'hono';
import { isPublic, isStaff } from '../access/gate.ts';
import type { Dashboard, Env, Routes } from '../dashboard.ts';
import { latestExports } from '../reading/dumps.ts';
import { QueryFiles } from '../reading/query-files.ts';
import { frontPage } from '../views/front-page.ts';
import { render } from '../views/layout.ts';

/** Staff go on to the jobs. While nothing is public, others go on to be asked for the token. */
export function frontPageRoutes({ exports, query, catalogue }: Dashboard): Routes {
  const queryFiles = new QueryFiles(query);
  return new Hono<Env>().get('/', async (c, next) => {
    const file = c.get('public')?.file;
    if (!file || isStaff(c)) return next();
    const index = await queryFiles.open(INDEX_KEY, (scope) => isPublic(c, scope));
    await index?.close();
    const page = frontPage({
      file,
      exports: (await latestExports(exports)).filter(({ scope }) => isPublic(c, scope)),
      hasQueryApi: index !== undefined,
      hasOaiPmh: Boolean(catalogue && file.base && file.contact),
    });
    return render(c, page);
  });
}
