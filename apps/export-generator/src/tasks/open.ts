import { join } from 'node:path';
import { openEndpoint } from '@accession/catalogue';
import { dataFolder } from '@accession/disk';
import type { Opening } from '@accession/service';
import type { ServiceSettings } from '../settings.ts';
import { SparqlTasks } from './sparql-tasks.ts';
import { SqliteTasks } from './sqlite-tasks.ts';
import type { TaskStore } from './task.ts';

/** An HTTP call must be answered also while the store is away. The runner tries its own writes for longer. */
const PATIENCE_MS = 3000;

/** Tasks are kept where the catalogue is. */
export async function openTaskStore(settings: ServiceSettings, opening: Opening): Promise<TaskStore> {
  const endpoint = await openEndpoint(settings, { ...opening, patienceMs: PATIENCE_MS });
  if (endpoint) return new SparqlTasks(endpoint, settings);
  const path = join(dataFolder(settings.ACCESSION_DATA).state, 'export-tasks.sqlite');
  return SqliteTasks.open(path, settings.TASK_OPERATION_URI);
}
