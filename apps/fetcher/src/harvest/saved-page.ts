// A page is delivered as it came, but for these two changes. Latin-1 leaves all other bytes as they are.
import { readFile, writeFile } from 'node:fs/promises';

const TOKEN = /(<(?:[\w.-]+:)?resumptionToken[^<>]*>)(?:<!\[CDATA\[[^\]]*\]\]>|[^<])*/;
const FORBIDDEN = /[\0-\x08\v\f\x0e-\x1f]|&#(?:x0*(?:[0-8bcef]|1[\da-f])|0*(?:[0-8]|1[124-9]|2\d|3[01]));/gi;
const MOST_BYTES_IN_MEMORY = 32 << 20;

/** For a page whose token led to no more records. The extractor would take it for a harvest that lacks its last page. */
export async function removeToken(path: string): Promise<void> {
  await writeFile(path, (await readFile(path, 'latin1')).replace(TOKEN, '$1'), 'latin1');
}

/** In RDF, one such character would cost every record of its page. Tells whether there was any. */
export async function blankControlCharacters(path: string, bytes: number): Promise<boolean> {
  if (bytes > MOST_BYTES_IN_MEMORY) return false;
  const text = await readFile(path, 'latin1');
  const blanked = text.replace(FORBIDDEN, ' ');
  if (blanked !== text) await writeFile(path, blanked, 'latin1');
  return blanked !== text;
}
