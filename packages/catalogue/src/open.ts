import { join } from 'node:path';
import type { Settings } from '@accession/config';
import { dataFolder, dataSettings } from '@accession/disk';
import type { Opening } from '@accession/service';
import type { Catalogue } from './catalogue.ts';
import { SqliteCatalogue } from './sqlite/sqlite-catalogue.ts';

export const catalogueSettings = { ...dataSettings };

export function openCatalogue(settings: Settings<typeof catalogueSettings>, _opening: Opening): Promise<Catalogue> {
  return SqliteCatalogue.open(join(dataFolder(settings.ACCESSION_DATA).state, 'catalogue.sqlite'));
}
