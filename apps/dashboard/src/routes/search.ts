import { Readable } from 'node:stream';
import { duplicatesAsCsv } from '@accession/search';
import { Hono } from 'hono';
import type { Dashboard, Env, Routes } from '../dashboard.ts';
import { findHeldRecord } from '../reading/held.ts';
import { listDuplicates, searchRecords } from '../reading/search.ts';
import { Refusal } from '../refusal.ts';
import { duplicatesPage } from '../views/duplicates.ts';
import { heldPage } from '../views/held.ts';
import { render } from '../views/layout.ts';
import { searchPage } from '../views/search.ts';
import { choiceIn, pageIn, sourceIn } from './parameters.ts';
import { sendFile } from './send-file.ts';

/** For staff only: the index has every source, and the fields that publish.yaml hides. */
export function searchRoutes(dashboard: Dashboard): Routes {
  const { search } = dashboard;
  return new Hono<Env>()
    .get('/search', async (c) => {
      const text = c.req.query('q')?.trim() ?? '';
      return render(c, searchPage(text, text === '' ? undefined : await searchRecords(search, text, pageIn(c))));
    })
    .get('/held', async (c) => {
      const [source, id] = [sourceIn(c), c.req.query('id')?.replaceAll('\0', '\ufffd')];
      if (!source || !id) throw new Refusal(400, 'the address must name a source and an id');
      const format = choiceIn(c, 'format', ['marc', 'rdf']) ?? 'marc';
      return render(c, heldPage(await findHeldRecord(dashboard, { source, format, id })));
    })
    .get('/duplicates', async (c) => render(c, duplicatesPage(await listDuplicates(search, pageIn(c)))))
    .get('/duplicates.csv', async (c) => {
      await search.catchUp();
      const content = Readable.from(duplicatesAsCsv((await search.duplicates()).list()));
      return sendFile(c, { type: 'text/csv; charset=utf-8', name: 'duplicates.csv', content });
    });
}
