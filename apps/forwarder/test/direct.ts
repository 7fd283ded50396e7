/* Drives one kind of destination without the forwarder. */
import { randomUUID } from 'node:crypto';
import { parseYamlFile } from '@accession/config/yaml';
import { silentLogger } from '@accession/logger';
import type { Context } from '../src/kind.ts';

export function adapterOf(kind, yaml: string, folder = '/') {
  const { value } = parseYamlFile('test.yaml', Buffer.from(`type: ${kind.type}\nsources: all\n${yaml}`), kind.schema);
  return kind.configure(value, { data: folder, config: folder });
}

export function contextOf(notes = new Map()): Context {
  return {
    name: 'test',
    retry: false,
    dryRun: false,
    logger: silentLogger,
    notes: {
      get: async (key) => structuredClone(notes.get(key)),
      async set(values) {
        for (const [key, value] of Object.entries(values)) notes.set(key, JSON.parse(JSON.stringify(value)));
      },
    },
    keepLease: async () => {},
    signal: new AbortController().signal,
  };
}

/** Each line is like `245 10$aTitle`, or `008 text`. */
export function outgoing(id: string, lines: string[], type = 'nam') {
  const fields = [`001 ${id}`, ...lines].map((line) => {
    const [tag, text] = [line.slice(0, 3), line.slice(4)];
    if (tag < '010') return { tag, value: text };
    const parts = text.split('$').slice(1);
    return {
      tag,
      ind1: text[0],
      ind2: text[1],
      subfields: parts.map((one) => ({ code: one[0], value: one.slice(1) })),
    };
  });
  return { id, source: 'shop', kind: 'bibliographic', record: { leader: `00000${type} a2200000 i 4500`, fields } };
}

export function change(adapter, action: string, id: string, ...lines: string[]) {
  if (action === 'delete') return { ...outgoing(id, lines, 'dam'), action, isUndo: false };
  const record = outgoing(id, lines);
  return { ...record, action, ...adapter.render(record) };
}

export const batchOf = (...changes) => ({ token: randomUUID(), changes });
