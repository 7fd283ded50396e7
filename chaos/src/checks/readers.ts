import { execFileSync } from 'node:child_process';
import { parse } from 'csv-parse/sync';
import { marcIri } from '../input/model.ts';
import { NOTE, PART, TITLE } from '../input/pack.ts';

export type Triple = readonly [subject: string, predicate: string, object: string];

/** A record as a reader found it. */
export type Found = readonly [iri: string, title: string];

const NAME = 'http://schema.org/name';

/** Readers that are not the product's. Each throws on a file that is cut short or malformed. */
export const READERS: Record<string, (text: string) => Found[]> = {
  ttl(text) {
    const lines = output('rapper', ['-q', '-i', 'turtle', '-o', 'ntriples', '-', 'https://example.org/'], text);
    const bare = (term = ''): string => (term.startsWith('"') ? JSON.parse(term) : term.replace(/^<|>$/g, ''));
    return recordsIn([...lines.matchAll(/^(\S+) (\S+) (.+) \.$/gm)].map(([, s, p, o]) => [bare(s), bare(p), bare(o)]));
  },

  csv(text) {
    if (!text.endsWith('\n')) throw new Error('its last line has no end');
    const rows = parse<Record<'source' | 'format' | 'id' | 'title', string>>(text, { columns: true });
    return rows.map(({ source, format, id, title }) => [format === 'marc' ? marcIri(source, id) : id, title]);
  },

  xml(text) {
    // yaz reads as far as it can, and says nothing about the rest.
    if (!text.trimEnd().endsWith('</collection>')) throw new Error('its collection is not closed');
    const lines = output('sh', ['-c', 'cat | yaz-marcdump -i marcxml /dev/stdin'], text);
    return [...lines.matchAll(/^001 (.+)$[\s\S]*?^245 00 \$a (\S+ (\S+) .+)$/gm)].map(
      ([, id = '', title = '', source = '']) => [marcIri(source, id), title],
    );
  },
};

/** An RDF record says its title twice, once through a blank node. Where the two differ, both are found. */
export function recordsIn(triples: readonly Triple[]): Found[] {
  const pairs = (predicate: string): Found[] => triples.filter(([, p]) => p === predicate).map(([s, , o]) => [s, o]);
  const [titles, parts] = [pairs(TITLE), pairs(PART)];
  const notes = pairs(NOTE).map(([node, note]): Found => [parts.find(([, part]) => part === node)?.[0] ?? node, note]);
  const isIn = (list: Found[], [iri, title]: Found): boolean => list.some(([i, t]) => i === iri && t === title);
  return [
    ...pairs(NAME),
    ...titles.map((found): Found => (isIn(notes, found) ? found : [found[0], `${found[1]}, without its note`])),
    ...notes.filter((found) => !isIn(titles, found)).map(([iri, note]): Found => [iri, `${note}, only as a note`]),
  ];
}

function output(program: string, args: readonly string[], input: string): string {
  return execFileSync(program, args, { input, encoding: 'utf8', stdio: 'pipe' });
}
