import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fieldsOf, installation } from '../accession.ts';

/** An installation whose source `vendor` is harvested from this address. */
export function harvester(url, { profile = '', env = {} } = {}) {
  const accession = installation({ FETCH_RETRY_SECONDS: '0', ...env });
  mkdirSync(join(accession.data, 'config', 'sources'), { recursive: true });
  writeFileSync(join(accession.data, 'config', 'sources', 'vendor.yaml'), `fetch:\n  oai: ${url}\n${profile}`);
  let dump;
  return {
    ...accession,
    async fetch(...args) {
      const { jobs, exports, status } = await accession.json('fetch', ...args);
      dump = exports.find((path) => path.endsWith('.xml'));
      return { status, ...jobs[0]?.counts };
    },
    /** What the pattern's group finds in the lines that yaz reads from the latest dump. */
    held: (pattern) => [...fieldsOf(dump).matchAll(pattern)].map(([, value]) => value),
  };
}
