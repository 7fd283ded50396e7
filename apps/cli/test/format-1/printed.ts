// What a user sees of a store. The same code asks the released program and the present one.
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventsIn } from '../day-events.ts';

const TRACED = ['1001', '1002', '1004', 'https://library.example.org/authors/kivi', '2', '10', '21'];
const TRIPLES = 'SELECT ?s ?p ?o { ?s ?p ?o }';

/** `json` runs a command with `--json`. */
export async function ledgerOf({ json }) {
  const { jobs } = await json('jobs');
  const outcomes = {};
  for (const { id } of jobs) outcomes[id] = (await json('outcomes', id, '--diff')).outcomes;
  return { jobs, outcomes };
}

export async function tracesOf({ json }) {
  const traces = {};
  for (const record of TRACED) traces[record] = (await json('trace', record)).outcomes;
  return traces;
}

export async function triplesOf({ json }) {
  const { results } = await json('query', TRIPLES);
  return results.bindings.map(({ s, p, o }) => JSON.stringify([s.value, p.value, o.value, o['xml:lang']])).sort();
}

export function dumpChecksumsOf({ data }, rewrites = {}) {
  const checksum = (extension) => {
    const text = readFileSync(join(data, 'exports', `catalogue-latest.${extension}`), 'utf8');
    return hash('sha256', rewrites[extension]?.(text) ?? text);
  };
  return { ttl: checksum('ttl'), csv: checksum('csv'), xml: checksum('xml') };
}

export function eventsOf({ data }) {
  return eventsIn(data);
}
