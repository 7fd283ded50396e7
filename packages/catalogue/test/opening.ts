import { readSettings } from '@accession/config';
import { silentLogger } from '@accession/logger';
import { onTestFinished } from 'vitest';
import { type Catalogue, catalogueSettings, openCatalogue, select } from '../src/index.ts';

export async function open(settings: Record<string, string>, patienceMs = 10_000) {
  const opening = { log: silentLogger, signal: new AbortController().signal, patienceMs };
  const catalogue = await openCatalogue(readSettings(catalogueSettings, [settings]), opening);
  onTestFinished(() => catalogue.close());
  return catalogue;
}

/** The values of each row, as `accession query` would give them. */
export async function answer(catalogue: Catalogue, query: string) {
  const values: (string | undefined)[][] = [];
  for await (const { variables, rows } of select(catalogue, query, {})) {
    for (const row of rows) values.push(variables.map((name) => row[name]?.value));
  }
  return values;
}
