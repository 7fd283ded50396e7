import { BrokenEntry } from '../parsing.ts';

const DECLARATION = /<!--.*?-->|<!ENTITY\s+([^\s%]+)\s+(?:"([^"]*)"|'([^']*)')\s*>/gs;
const REFERENCE = /&(?:#x([\da-f]{1,6})|#(\d{1,7})|([^\s&;]+));/gi;
const LONGEST_ENTITY = 65_536;
const MOST_ENTITIES = 1000;

/**
 * The entities that a DOCTYPE spells out, as vocabularies do for their namespaces. One that points to a file or a
 * URL is left undefined, so nothing is ever read for it.
 */
export function declaredEntities(doctype: string, predefined: Readonly<Record<string, string>>): Map<string, string> {
  const given = new Map<string, string>();
  for (const [, name, double, single] of doctype.matchAll(DECLARATION)) {
    if (name && !given.has(name) && !(name in predefined)) given.set(name, double ?? single ?? '');
  }
  if (given.size > MOST_ENTITIES) throw new BrokenEntry(`its DOCTYPE declares more than ${MOST_ENTITIES} entities`);

  const expanded = new Map<string, string>();
  const begun = new Set<string>();
  const expand = (name: string): string => {
    const known = predefined[name] ?? expanded.get(name);
    if (known !== undefined) return known;
    const value = given.get(name);
    if (value === undefined || begun.has(name) || value.includes('<')) throw unusable(name, 'is not plain text');
    begun.add(name);
    let length = value.length;
    const text = value.replace(REFERENCE, (_, hex?: string, decimal?: string, other?: string) => {
      const code = hex ? Number.parseInt(hex, 16) : Number(decimal);
      if (code > 0x10ffff) throw unusable(name, 'is not plain text');
      const part = other ? expand(other) : String.fromCodePoint(code);
      length += part.length;
      if (length > LONGEST_ENTITY) throw unusable(name, `grows past ${LONGEST_ENTITY.toLocaleString('en')} characters`);
      return part;
    });
    expanded.set(name, text);
    return text;
  };
  for (const name of given.keys()) expand(name);
  return expanded;
}

function unusable(name: string, problem: string): BrokenEntry {
  return new BrokenEntry(`the entity &${name}; of its DOCTYPE ${problem}`);
}
