import { readSettings } from '@accession/config';
import { silentLogger } from '@accession/logger';
import { collect } from '@accession/testing';
import { onTestFinished } from 'vitest';
import { type Catalogue, type Change, catalogueSettings, openCatalogue, select } from '../src/index.ts';

export async function open(settings: Record<string, string>, patienceMs = 10_000) {
  const opening = { log: silentLogger, signal: new AbortController().signal, patienceMs };
  const catalogue = await openCatalogue(readSettings(catalogueSettings, [settings]), opening);
  onTestFinished(() => catalogue.close());
  return catalogue;
}

/** Applies the changes as the source's next write. */
export async function applyNext(catalogue: Catalogue, source: string, changes: readonly Change[]) {
  const step = ((await catalogue.readMarks()).marks.get(source)?.step ?? 0) + 1;
  return catalogue.apply(source, changes, write(step));
}

export const write = (step: number, lease = 1) => ({ step, chunk: `chunk ${step}`, lease });

export async function stateOf(catalogue: Catalogue) {
  return {
    standing: await catalogue.readMarks(),
    revision: await catalogue.revision(),
    records: await collect(catalogue.records()),
    triples: (await answer(catalogue, 'SELECT ?s ?o { ?s ?p ?o }')).sort(),
  };
}

/** The values of each row, as `accession query` would give them. */
export async function answer(catalogue: Catalogue, query: string) {
  const values: (string | undefined)[][] = [];
  for await (const { variables, rows } of select(catalogue, query, {})) {
    for (const row of rows) values.push(variables.map((name) => row[name]?.value));
  }
  return values;
}
