import { join } from 'node:path';
import type { Settings } from '@accession/config';
import { dataFolder, dataSettings } from '@accession/disk';
import type { Opening } from '@accession/service';
import type { Queue } from './queue.ts';
import { SqliteQueue } from './sqlite/sqlite-queue.ts';

export const queueSettings = { ...dataSettings };

export function openQueue(settings: Settings<typeof queueSettings>, _opening: Opening): Promise<Queue> {
  return SqliteQueue.open(join(dataFolder(settings.ACCESSION_DATA).state, 'queue.sqlite'));
}
