import { lstatSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { SelectQuery } from '@accession/catalogue';
import { UsageError } from '@accession/config';
import { dataFolder } from '@accession/disk';
import { messageOf } from '@accession/service';
import type { ExportSettings } from '../settings.ts';
import type { TypeExport, TypeRule } from './type-export.ts';

const CSV_NAME = 'csv-export.sparql';
const TYPE_NAMES = ['type-export.js', 'type-export.json'];

export interface CsvExport {
  readonly file: string;
  readonly query: SelectQuery;
}

/** What is to be dumped. With neither part, it is the whole catalogue. */
export interface Configuration {
  readonly csv?: CsvExport;
  readonly types?: readonly TypeRule[];
  readonly warnings?: readonly string[];
}

/** Each export reads it anew, so a change needs no restart. */
export async function readConfiguration(settings: ExportSettings): Promise<Configuration> {
  const folder = settings.EXPORT_CONFIG_DIR ?? dataFolder(settings.ACCESSION_DATA).config;
  const names = await readdir(folder).catch((error: NodeJS.ErrnoException): string[] => {
    if (error.code === 'ENOENT' && settings.EXPORT_CONFIG_DIR === undefined) return [];
    throw new UsageError(`EXPORT_CONFIG_DIR stands for ${resolve(folder)}, which cannot be read (${error.code})`);
  });
  const typeName = TYPE_NAMES.find((name) => names.includes(name));
  const csvFile = resolve(folder, settings.CSV_EXPORT_SPARQL_FILE ?? CSV_NAME);
  const hasCsv = lstatSync(csvFile, { throwIfNoEntry: false }) !== undefined;
  if (!hasCsv && !typeName) refuseOverlooked(settings, folder, names);

  const readTypes = async (text: string, file: string): Promise<TypeExport> =>
    (await import('./type-export.ts')).readTypeExport(text, file);
  return {
    ...(hasCsv && { csv: await read(csvFile, (text, file) => ({ file, query: new SelectQuery(text) })) }),
    ...(typeName && (await read(resolve(folder, typeName), readTypes))),
  };
}

// To go on would publish the whole catalogue, where someone meant to publish a part.
function refuseOverlooked({ CSV_EXPORT_SPARQL_FILE }: ExportSettings, folder: string, names: readonly string[]): void {
  if (CSV_EXPORT_SPARQL_FILE !== undefined) {
    throw new UsageError(
      `CSV_EXPORT_SPARQL_FILE names ${resolve(folder, CSV_EXPORT_SPARQL_FILE)}, which does not exist`,
    );
  }
  const misnamed = names.find((name) => /^(csv|types?).?export/i.test(name));
  if (misnamed === undefined) return;
  throw new UsageError(
    `${resolve(folder, misnamed)} is not read: expected one of ${[CSV_NAME, ...TYPE_NAMES].join(', ')}. ` +
      'To dump the whole catalogue, take it out of that folder',
  );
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
