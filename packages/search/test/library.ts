import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { embedded } from '../../../apps/importer/test/embedded.ts';
import { marc as fromLines } from '../../decisions/test/samples.ts';
import { Search } from '../src/index.ts';

export { withMethods } from '../../../apps/importer/test/embedded.ts';

/** A record from lines like "245 $aTides". */
export const marc = (id, ...lines) => ({ format: 'marc', id, data: fromLines(`001 ${id}`, ...lines) });

/** A search beside an importer. */
export async function library(env = {}) {
  const importer = await embedded(env);
  const { jobs, catalogue, settings } = importer;
  const start = (adapters = {}) => {
    const started = new Search({ jobs, catalogue: async () => catalogue, ...adapters }, settings);
    onTestFinished(() => started.close());
    return started;
  };
  const search = start();
  const folder = join(settings.ACCESSION_DATA, 'state', 'search');
  return {
    ...importer,
    start,
    search,
    folder,
    loseIndex: () => rmSync(folder, { recursive: true }),
    async find(text, asked = search) {
      await asked.catchUp();
      return [...(await asked.find(text, 100)).list()].map(({ id }) => id);
    },
    async duplicates() {
      await search.catchUp();
      return [...(await search.duplicates()).list()].map((group) => group.map(({ source, id }) => `${source} ${id}`));
    },
  };
}
