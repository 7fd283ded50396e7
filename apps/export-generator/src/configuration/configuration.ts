import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { SelectQuery } from '@accession/catalogue';
import { UsageError } from '@accession/config';
import { dataFolder } from '@accession/disk';
import { messageOf } from '@accession/service';
import type { ExportSettings } from '../settings.ts';
import type { TypeRule } from './type-export.ts';

export interface CsvExport {
  readonly file: string;
  readonly query: SelectQuery;
}

/** What is to be dumped. With neither part, it is the whole catalogue. */
export interface Configuration {
  readonly csv?: CsvExport;
  readonly types?: readonly TypeRule[];
}

/** Each export reads it anew, so a change needs no restart. */
export async function readConfiguration(settings: ExportSettings): Promise<Configuration> {
  const folder = settings.EXPORT_CONFIG_DIR ?? dataFolder(settings.ACCESSION_DATA).config;
  const csvFile = resolve(folder, settings.CSV_EXPORT_SPARQL_FILE ?? 'csv-export.sparql');
  const typeFile = ['type-export.js', 'type-export.json'].map((name) => resolve(folder, name)).find(existsSync);
  if (settings.CSV_EXPORT_SPARQL_FILE !== undefined && !existsSync(csvFile) && !typeFile) {
    // To go on would publish the whole catalogue, where someone meant to publish a part.
    throw new UsageError(`CSV_EXPORT_SPARQL_FILE names ${csvFile}, which does not exist`);
  }
  const readTypes = async (text: string, file: string): Promise<TypeRule[]> =>
    (await import('./type-export.ts')).readTypeExport(text, file);
  return {
    ...(existsSync(csvFile) && { csv: await read(csvFile, (text, file) => ({ file, query: new SelectQuery(text) })) }),
    ...(typeFile && { types: await read(typeFile, readTypes) }),
  };
}

async function read<T>(file: string, parse: (text: string, file: string) => T | Promise<T>): Promise<T> {
  try {
    return await parse(new TextDecoder('utf-8', { fatal: true }).decode(await readFile(file)), file);
  } catch (error) {
    throw new UsageError(
      messageOf(error).replace(/^/gm, () => `${file}: `),
      { cause: error },
    );
  }
}
