import { catalogueSettings, iri } from '@accession/catalogue';
import { integer, parsed, type Settings, setting, text, yesOrNo } from '@accession/config';
import { leaseSettings } from '@accession/jobs';
import { logSettings } from '@accession/logger';
import { publishingSettings } from '@accession/publishing';
import { cronPattern } from '@accession/service';
import { jobStoreSettings } from '@accession/stores';

const fileBase = parsed('the start of a file name, with no folder', (value) =>
  /^[^./\\\p{Cc}][^/\\\p{Cc}]{0,150}$/u.test(value) ? value : undefined,
);

/** What `accession run` needs to export, with its defaults. */
export const exportSettings = {
  ...publishingSettings,
  ...leaseSettings,
  EXPORT_FILE_BASE: setting(fileBase, { about: 'What the names of the dumps begin with.', default: 'catalogue' }),
  FILE_OUTPUT_DIR: setting(text, {
    about: "The folder for the dumps; by default the data folder's `exports/`.",
    example: '/share/exports',
  }),
  EXPORT_CONFIG_DIR: setting(text, {
    about: "The folder of `csv-export.sparql` and `type-export.json`; by default the data folder's `config/`.",
    example: '/config',
  }),
  CSV_EXPORT_SPARQL_FILE: setting(text, {
    about: 'The query for the CSV dump, if it is not `csv-export.sparql` in `EXPORT_CONFIG_DIR`.',
    example: '/config/people.sparql',
  }),
  EXPORT_TTL_BATCH_SIZE: setting(integer(1), {
    about: 'The most resources that one request for a configured Turtle dump asks for.',
    default: '1000',
  }),
  SLEEP_INTERVAL: setting(integer(0), {
    about: 'Milliseconds to pause before each request for a configured dump.',
    default: '0',
  }),
  EXPORT_ALLOW_EMPTY: setting(yesOrNo, {
    about: 'Whether an empty configured dump may replace one that had content.',
    default: 'false',
  }),
  EXPORT_KEEP: setting(integer(1), {
    about: 'How many exports are kept; older ones are removed with their tasks and metadata.',
    default: '10',
  }),
  EXPORT_WAIT_SECONDS: setting(integer(0, 86_400), {
    about: 'How long an export waits for a partly loaded job before it warns, and leaves the old dumps.',
    default: '600',
  }),
  CSV_ESCAPE_FORMULAS: setting(yesOrNo, {
    about: "Whether a CSV cell that a spreadsheet would run as a formula gets a leading `'`.",
    default: 'true',
  }),
};

const SYSTEM_GRAPH = 'http://mu.semte.ch/graphs/system/jobs';

/** The service on its own, with the defaults of the download generator that it stands in for. */
export const serviceSettings = {
  ...logSettings,
  ...catalogueSettings,
  ...jobStoreSettings,
  ...exportSettings,
  EXPORT_FILE_BASE: { ...exportSettings.EXPORT_FILE_BASE, default: 'mandaten' },
  EXPORT_KEEP: setting(integer(1), { about: `${exportSettings.EXPORT_KEEP.about} Unset keeps all.`, example: '10' }),
  EXPORT_CRON_PATTERN: setting(cronPattern, { about: 'When to export, in local time.', default: '0 0 */2 * * *' }),
  EXPORT_AFTER_JOBS: setting(yesOrNo, {
    about: 'Whether the service also exports at its start, and whenever a job has finished.',
    default: 'false',
  }),
  RETRY_CRON_PATTERN: setting(cronPattern, { about: 'When to retry failed exports.', default: '0 */10 * * * *' }),
  NUMBER_OF_RETRIES: setting(integer(0), { about: 'How often a failed export is tried again.', default: '3' }),
  HOST: setting(text, { about: 'The address that the HTTP API listens on.', default: '127.0.0.1' }),
  PORT: setting(integer(0, 65_535), { about: 'The port that the HTTP API listens on.', default: '8081' }),
  SHARE_DIR: setting(text, { about: 'The folder that `share://` stands for in the store.', default: '/share' }),
  JOBS_GRAPH: setting(iri, { about: 'The graph for export jobs and tasks.', default: SYSTEM_GRAPH }),
  FILES_GRAPH: setting(iri, { about: 'The graph for the metadata of the dumps.', default: SYSTEM_GRAPH }),
  TASK_OPERATION_URI: setting(iri, {
    about: "Tells this instance's tasks from those of others; no two instances may have the same.",
    default: 'http://lblod.data.gift/id/jobs/concept/TaskOperation/exportMandatarissen',
  }),
  EXPORT_CLASSIFICATION_URI: setting(iri, {
    about: 'The `export:classification` of the dumps.',
    default: 'http://redpencil.data.gift/id/exports/concept/GenericExport',
  }),
  MU_APPLICATION_GRAPH: setting(iri, {
    about: 'The graph where `migrate` finds the tasks and exports of 0.x; removing such an export clears it there too.',
    default: 'http://mu.semte.ch/application',
  }),
};

export type ServiceSettings = Settings<typeof serviceSettings>;

/** With no `EXPORT_KEEP`, all exports are kept. */
export type ExportSettings = Omit<Settings<typeof exportSettings>, 'EXPORT_KEEP'> & {
  readonly EXPORT_KEEP: number | undefined;
  readonly CATALOGUE_GRAPH: string;
};
