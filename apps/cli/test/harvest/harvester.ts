import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fieldsOf, installation } from '../accession.ts';

/** An installation whose source `vendor` is harvested from this address. */
export function harvester(url, { profile = '', env = {} } = {}) {
  const accession = installation({ FETCH_RETRY_SECONDS: '0', ...env });
  mkdirSync(join(accession.data, 'config', 'sources'), { recursive: true });
  writeFileSync(join(accession.data, 'config', 'sources', 'vendor.yaml'), `fetch:\n  oai: ${url}\n${profile}`);
  return {
    ...accession,
    async fetch(...args) {
      const { jobs, status } = await accession.json('fetch', '--no-publish', ...args);
      return { status, ...jobs[0]?.counts };
    },
    titles: async () => (await heldFields(accession, /^245 .. \$a (.*)/gm)).sort(),
  };
}

/** What the pattern's group finds in the lines that yaz reads from the held records. */
export async function heldFields({ cwd, start }, pattern) {
  const out = join(cwd, 'held.xml');
  await start('export', '--format', 'marcxml', '--out', out);
  return [...fieldsOf(out).matchAll(pattern)].map(([, value]) => value);
}
