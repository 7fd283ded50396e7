import { execFileSync } from 'node:child_process';
import { collect } from '@accession/testing';
import { readEntry } from '../../src/index.ts';

export const BASE = 'https://example.org/dir/file';
export const RDF = 'http://www.w3.org/1999/02/22-rdf-syntax-ns#';
export const XSD = 'http://www.w3.org/2001/XMLSchema#';

const DEFAULTS = { maxRecordBytes: 15 << 20, baseIri: BASE, contexts: { files: {}, hosts: [] } };

/** What `readEntry` makes of an entry, given whole or in pieces. */
export async function read(content, options = {}) {
  async function* pieces() {
    for (const piece of [content].flat()) yield Buffer.from(piece);
  }
  const parsed = await collect(readEntry(pieces(), { ...DEFAULTS, ...options }));
  const triples = parsed.flatMap((each) => each.triples ?? []);
  const lines = triples.map(({ subject, predicate, object }) => `${subject} ${predicate} ${object} .`);
  return { parsed, triples, lines, broken: parsed.find(({ kind }) => kind === 'broken')?.reason };
}

export function rapper(text, syntax = 'turtle') {
  const output = execFileSync('rapper', ['-q', '-i', syntax, '-', BASE], { input: text, encoding: 'utf8' });
  return output.split('\n').filter(Boolean);
}

/** For comparing lines whose blank nodes have different labels. */
export function unlabelled(lines) {
  return lines.map((line) => line.replace(/_:\S+/g, '_:')).sort();
}
