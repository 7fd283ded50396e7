import { join } from 'node:path';
import { openCatalogue, openEndpoint } from '@accession/catalogue';
import { readSettings, refuseUnknownSettings, UsageError } from '@accession/config';
import { dataFolder } from '@accession/disk';
import { createLogger } from '@accession/logger';
import { readPublishing } from '@accession/publishing';
import {
  EXIT,
  type Keep,
  Monitor,
  newCommand,
  type Opening,
  PATIENCE_MS,
  type Program,
  unlessStopped,
  whileStarting,
  withAdapters,
} from '@accession/service';
import { openExistingJobStore, openJobStore, requireJobStore, requireNoJobStore } from '@accession/stores';
import { readConfiguration } from './configuration/configuration.ts';
import { exportIfChanged } from './export-if-changed.ts';
import type { ExportAdapters } from './exporter.ts';
import { measureExports } from './metrics.ts';
import { refuseOldLayout } from './old-layout.ts';
import { runExportService } from './service.ts';
import { type ServiceSettings, serviceSettings } from './settings.ts';
import { migrate } from './tasks/migrate.ts';
import { SparqlTasks } from './tasks/sparql-tasks.ts';
import { SqliteTasks } from './tasks/sqlite-tasks.ts';
import type { TaskStore } from './tasks/task.ts';
import { TaskRunner } from './tasks/task-runner.ts';

/** An HTTP call must be answered also while the store is away. The runner tries its own writes for longer. */
const TASKS_PATIENCE_MS = 3000;

const COMMANDS = {
  serve: 'export on the schedule and on POST /export-tasks (the default)',
  once: 'export now if anything has changed, print the paths of the dumps, and exit',
  migrate: "move the tasks and exports of the download generator's 0.x to the current model",
};
type CommandName = keyof typeof COMMANDS;

export const main: Program = async ({ args, layers, unknown, signal }) => {
  refuseUnknownSettings(unknown);
  const { name, data } = parseCall(args);
  const settings = readSettings(serviceSettings, [{ ACCESSION_DATA: data }, ...layers]);
  const log = createLogger('export-generator', { level: settings.LOG_LEVEL });
  const opening = { log, signal, patienceMs: name === 'serve' ? PATIENCE_MS.service : PATIENCE_MS.command };
  const work = name === 'migrate' ? runMigration(settings, opening) : runExports(name, settings, opening);
  await (name === 'serve' ? work.catch(unlessStopped(signal)) : work);
  return EXIT.ok;
};

function parseCall(args: readonly string[]): { name: CommandName; data: string | undefined } {
  const program = newCommand('accession export-generator', 'Publishes dumps of the catalogue.');
  program.option('--data <dir>', 'the data folder').configureHelp({ showGlobalOptions: true });
  let chosen: CommandName = 'serve';
  for (const name of Object.keys(COMMANDS) as CommandName[]) {
    program
      .command(name, { isDefault: name === 'serve' })
      .description(COMMANDS[name])
      .action(() => {
        chosen = name;
      });
  }
  program.parse(args, { from: 'user' });
  return { name: chosen, data: program.opts().data };
}

async function runExports(name: 'serve' | 'once', settings: ServiceSettings, opening: Opening): Promise<void> {
  refuseOldLayout(settings);
  // What is wrong in a file is reported without waiting for the store.
  await readPublishing(settings);
  const { csv, types } = await readConfiguration(settings);
  if (!csv && !types) opening.log.info('there is no export configuration, so the whole catalogue is dumped');
  await withAdapters(async (keep) => {
    if (name === 'once') {
      const { files } = await exportIfChanged(await openAdapters(settings, opening, keep), settings, opening);
      for (const file of files) process.stdout.write(`${file}\n`);
      return;
    }
    const monitor = new Monitor();
    measureExports(monitor, settings);
    const service = await whileStarting(monitor, settings, async () => {
      const adapters = await openAdapters(settings, { ...opening, monitor }, keep);
      const tasks = await keep(openTaskStore(settings, opening));
      const runner = new TaskRunner({ ...adapters, tasks }, settings, opening.signal);
      await runner.prepare();
      return { ...adapters, runner, monitor };
    });
    await runExportService(service, settings, opening);
  });
}

async function openAdapters(settings: ServiceSettings, opening: Opening, keep: Keep): Promise<ExportAdapters> {
  const catalogue = await keep(openCatalogue(settings, opening));
  const jobs = await keep((settings.MU_SPARQL_ENDPOINT ? openExistingJobStore : openJobStore)(settings, opening));
  await (jobs ? requireJobStore(jobs, settings.ACCESSION_DATA) : requireNoJobStore(settings.ACCESSION_DATA));
  return { catalogue, jobs, log: opening.log };
}

/** Tasks are kept where the catalogue is. */
async function openTaskStore(settings: ServiceSettings, opening: Opening): Promise<TaskStore> {
  const endpoint = await openEndpoint(settings, { ...opening, patienceMs: TASKS_PATIENCE_MS });
  if (endpoint) return new SparqlTasks(endpoint, settings);
  const path = join(dataFolder(settings.ACCESSION_DATA).state, 'export-tasks.sqlite');
  return SqliteTasks.open(path, settings.TASK_OPERATION_URI);
}

async function runMigration(settings: ServiceSettings, opening: Opening): Promise<void> {
  const endpoint = await openEndpoint(settings, opening);
  if (!endpoint) throw new UsageError('MU_SPARQL_ENDPOINT is not set: expected the endpoint of the stack to migrate');
  const { tasks, exports } = await migrate(endpoint, settings);
  process.stdout.write(`migrated from <${settings.MU_APPLICATION_GRAPH}>: tasks ${tasks}, exports ${exports}\n`);
}
