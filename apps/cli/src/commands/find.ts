import { formatCount, integer, UsageError } from '@accession/config';
import { EXIT } from '@accession/service';
import type { Command } from '../command.ts';
import { withSearch } from '../open-search.ts';
import { escapeControls, print, printJson, tableLines } from '../output/print.ts';

const USUAL_LIMIT = { table: 50, json: 1000 };
const LIMIT = integer(1, 100_000);

export const find: Command<{ readonly limit?: string }> = (call) => {
  const { json, limit: given = String(json ? USUAL_LIMIT.json : USUAL_LIMIT.table) } = call.flags;
  const [text, limit] = [call.operands.join(' ').trim(), LIMIT.parse(given)];
  if (limit === undefined) throw new UsageError(`--limit is "${given}": expected ${LIMIT.expected}`);
  if (text === '') throw new UsageError('there is nothing to find: give words of a title, a number or an id');

  return withSearch(call, async (search) => {
    const found = await search.find(text, limit + 1);
    const [records, more] = [[...found.list(0, limit)], found.count > limit];
    if (json) await printJson({ records: records.map(({ source, id, title }) => ({ source, id, title })), more });
    else if (records.length === 0) await print([`no held record matches "${text}"`]);
    else {
      const rows = records.map(({ source, id, title, byline }) =>
        [source, id, `${title ?? ''}${byline ? ` (${byline})` : ''}`.trim()].map(escapeControls),
      );
      await print([
        ...tableLines([['SOURCE', 'ID', 'TITLE'], ...rows]),
        ...(more ? ['', `these are the first ${formatCount(limit)}: add a word, or raise --limit`] : []),
      ]);
    }
    return EXIT.ok;
  });
};
