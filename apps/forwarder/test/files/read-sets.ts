import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

/** The records of a file, as yaz-marcdump reads them. */
export function recordsIn(path: string) {
  const args = ['-i', path.endsWith('.xml') ? 'marcxml' : 'marc', path];
  const texts = execFileSync('yaz-marcdump', args, { encoding: 'utf8', maxBuffer: 1 << 28 }).split('\n\n');
  return texts.filter(Boolean).map((text) => ({
    id: /^001 (.*)/m.exec(text)?.[1] as string,
    title: /^245 .. \$a (.*)/m.exec(text)?.[1] as string,
    isDeleted: text[5] === 'd',
  }));
}

/** What a loader holds that adds the new, replaces the changed and removes the deleted records of each file in turn. */
export function applySets(folder: string): { id: string; title: string }[] {
  let held: { id: string; title: string }[] = [];
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => /^[^.].*\.(mrc|xml)$/.test(name)) : [];
  for (const name of names.sort()) {
    const records = recordsIn(join(folder, name));
    const ids = new Set(name.includes('-new-') ? [] : records.map(({ id }) => id));
    const added = records.filter(({ isDeleted }) => !isDeleted).map(({ id, title }) => ({ id, title }));
    held = [...held.filter(({ id }) => !ids.has(id)), ...added];
  }
  return held.sort((a, b) => (a.id < b.id ? -1 : 1));
}
