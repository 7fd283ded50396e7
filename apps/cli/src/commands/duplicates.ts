import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { counted } from '@accession/config';
import { duplicatesAsCsv, type Listed } from '@accession/search';
import { EXIT } from '@accession/service';
import type { Command } from '../command.ts';
import { withSearch } from '../open-search.ts';
import { escapeControls, print, printJsonList, tableLines } from '../output/print.ts';

export const duplicates: Command<{ readonly csv?: true }> = (call) =>
  withSearch(call, async (search) => {
    const { count, list } = await search.duplicates();
    if (call.flags.json) await printJsonList('groups', asJson(list()));
    else if (call.flags.csv) await pipeline(Readable.from(duplicatesAsCsv(list())), process.stdout, { end: false });
    else {
      for (const group of list()) {
        const rows = group.map(({ source, id, title }) => [source, id, title ?? ''].map(escapeControls));
        await print([...tableLines(rows), '']);
      }
      await print([
        `${count > 0 ? counted(count, 'title') : 'no title'} ${count > 1 ? 'are' : 'is'} held more than once`,
      ]);
    }
    return EXIT.ok;
  });

async function* asJson(groups: Iterable<readonly Listed[]>): AsyncIterable<unknown> {
  for (const group of groups) yield group.map(({ source, id }) => ({ source, id }));
}
