// Only the command that is called gets loaded, which keeps `--help` quick.
import { newCommand, type Program, repeatable } from '@accession/service';
import { type Command as Commander, InvalidArgumentError, Option } from 'commander';
import type { Command, CommonFlags } from './command.ts';

interface Service {
  readonly name: string;
  readonly about: string;
  readonly load: () => Promise<{ main: Program }>;
}

/** Each reads its own arguments, as in its image. */
export const SERVICES: readonly Service[] = [
  { name: 'fetcher', about: "fetch vendors' files on schedule", load: () => import('@accession/fetcher/main') },
  { name: 'extractor', about: 'send deliveries to a queue', load: () => import('@accession/extractor/main') },
  { name: 'importer', about: 'load queued jobs, until stopped', load: () => import('@accession/importer/main') },
  {
    name: 'export-generator',
    about: 'publish dumps on a schedule',
    load: () => import('@accession/export-generator/main'),
  },
  { name: 'stasher', about: 'archive days and build the query API', load: () => import('@accession/stasher/main') },
  {
    name: 'forwarder',
    about: 'keep the destinations in step, until stopped',
    load: () => import('@accession/forwarder/main'),
  },
  { name: 'dashboard', about: 'show jobs and take uploads', load: () => import('@accession/dashboard/main') },
];

interface Entry {
  readonly usage: string;
  readonly about: string;
  /** Besides `--data` and `--json`, which all take. */
  readonly options?: readonly Option[];
  readonly load: () => Promise<Command<never>>;
}

const OPERATIONS = ['UPSERT', 'CREATE', 'UPDATE', 'DELETE'];
const STATUSES = ['created', 'updated', 'deleted', 'fixed', 'skipped', 'rejected', 'unknown'];

const COMMANDS: readonly Entry[] = [
  {
    usage: 'run [deliveries...]',
    about: 'import files or folders, publish dumps and changes, and exit',
    options: [
      new Option('--source <name>', 'who delivered them (default: "default")'),
      new Option('--prio', 'load them ahead of bulk jobs'),
      choice('--operation <operation>', 'what each record does (default: UPSERT)', OPERATIONS),
      new Option('--replace', 'replace RDF records whole, and not property by property'),
      new Option('--complete', 'it is all that its source holds: delete the records that it lacks'),
      new Option('--no-complete', 'it is only a part, although its profile says "complete: true"'),
      new Option('--dry-run', 'show what it would do, and change nothing'),
      new Option('--again', 'load a delivery that was loaded before'),
      new Option('--together', 'take all the files as one delivery'),
      repeatable('--allow <guards>', 'lift some guards: conflicts,stale,deletions'),
      new Option('--force', 'lift all three'),
      new Option('--encoding <name>', 'that of MARC records which are not UTF-8, whatever their labels say'),
      noPublish(),
    ],
    load: async () => (await import('./commands/run.ts')).run,
  },
  {
    usage: 'fetch [sources...]',
    about: "download what is new on vendors' servers, and go on like run",
    options: [
      new Option('--dry-run', 'show what it would do, and change nothing'),
      new Option('--again', 'also take the files that were taken before'),
      repeatable('--allow <guards>', 'lift some guards: conflicts,stale,deletions'),
      new Option('--force', 'lift all three'),
      choice('--operation <operation>', 'what each record does; only for record-load-api', ['CREATE', 'UPDATE']),
      noPublish(),
    ],
    load: async () => (await import('./commands/fetch.ts')).fetch,
  },
  {
    usage: 'reapply <source>',
    about: "put all that a source has delivered through today's profile",
    options: [
      new Option('--dry-run', 'show what it would do, and change nothing'),
      repeatable('--allow <guards>', 'with "deletions", rules may skip more than a fifth of the held records'),
      new Option('--force', 'the same'),
      noPublish(),
    ],
    load: async () => (await import('./commands/whole-source.ts')).reapply,
  },
  {
    usage: 'remove <source>',
    about: 'delete all that a source holds, as a job that can be undone',
    options: [new Option('--dry-run', 'show what it would do, and change nothing'), noPublish()],
    load: async () => (await import('./commands/whole-source.ts')).remove,
  },
  {
    usage: 'send [destinations...]',
    about: 'bring destinations up to date; a new one starts when it is named here',
    options: [
      new Option('--dry-run', 'show what would be created, updated and deleted there, and change nothing'),
      new Option('--limit <number>', 'a trial: send at most this many records'),
      new Option('--retry', 'also send the records that were rejected'),
      repeatable('--allow <guards>', 'with "deletions", more than a fifth of a destination may go'),
    ],
    load: async () => (await import('./commands/send.ts')).send,
  },
  {
    usage: 'serve',
    about: 'watch the inbox, keep dumps and changes up to date, and show the dashboard',
    options: [
      new Option('--host <address>', 'the address to listen on (default: 127.0.0.1)'),
      new Option('--port <number>', 'the port to listen on (default: 8080)'),
      choice('--operation <operation>', 'what each record does; only for record-load-api', ['CREATE', 'UPDATE']),
    ],
    load: async () => (await import('./commands/serve.ts')).serve,
  },
  {
    usage: 'inspect <files...>',
    about: 'show the formats, encodings, fields and ids in files, and propose a profile',
    options: [
      new Option('--encoding <name>', 'that of MARC records which are not UTF-8, whatever their labels say'),
      new Option('--profile', 'print only the proposed profile').conflicts('json'),
    ],
    load: async () => (await import('./commands/inspect.ts')).inspect,
  },
  {
    usage: 'sources',
    about: 'list the sources, with their records, last deliveries and problems',
    load: async () => (await import('./commands/sources.ts')).sources,
  },
  {
    usage: 'find <text...>',
    about: 'find held records by words of title, name or subject, or by a standard number or id',
    options: [new Option('--limit <number>', 'the most records to list (default: 50, and 1000 with --json)')],
    load: async () => (await import('./commands/find.ts')).find,
  },
  {
    usage: 'duplicates',
    about: 'list the titles that are held more than once',
    options: [new Option('--csv', 'print the result as CSV').conflicts('json')],
    load: async () => (await import('./commands/duplicates.ts')).duplicates,
  },
  {
    usage: 'jobs [id]',
    about: 'list the jobs, or show one',
    load: async () => (await import('./commands/jobs.ts')).jobs,
  },
  {
    usage: 'outcomes <job>',
    about: 'show what became of each record of a job',
    options: [
      choice('--status <status>', 'only records with this status', STATUSES),
      new Option('--diff', 'also show what each update changed'),
    ],
    load: async () => (await import('./commands/outcomes.ts')).outcomes,
  },
  {
    usage: 'trace <record>',
    about: 'show what each job did to a record, by its id, 001 or IRI',
    load: async () => (await import('./commands/trace.ts')).trace,
  },
  {
    usage: 'changes <jobs...>',
    about: 'write what jobs changed as files for another system',
    options: [
      choice('--format <format>', 'for MARC records (default: iso2709)', ['iso2709', 'marcxml']),
      new Option('--out <dir>', 'a new or empty folder (default: ./changes-JOB)'),
    ],
    load: async () => (await import('./commands/changes.ts')).changes,
  },
  {
    usage: 'export',
    about: 'write the held records to one file',
    options: [
      repeatable('--source <name>', 'only those of this source; it may be given again (default: all)'),
      new Option('--format <format>', "iso2709, marcxml, mrk, turtle or csv (default: by the file's extension)"),
      new Option('--out <file>', 'the file to write (default: standard output)'),
    ],
    load: async () => (await import('./commands/export.ts')).exportRecords,
  },
  {
    usage: 'undo <job>',
    about: 'take back what a job changed, as a job of its own',
    options: [noPublish()],
    load: async () => (await import('./commands/undo.ts')).undo,
  },
  {
    usage: 'prune',
    about: 'drop the record versions that old jobs keep for undo',
    options: [
      new Option('--before <day>', 'jobs that ended before this day (UTC), like 2026-01-31').makeOptionMandatory(),
    ],
    load: async () => (await import('./commands/prune.ts')).prune,
  },
  {
    usage: 'abort <job>',
    about: 'stop a job after the chunk in flight',
    load: async () => (await import('./commands/abort.ts')).abort,
  },
  {
    usage: 'check',
    about: 'compare the ledger, the catalogue and the dumps',
    load: async () => (await import('./commands/check.ts')).check,
  },
  {
    usage: 'rebuild',
    about: 'fill the catalogue that is now configured with what the ledger says',
    options: [
      new Option('--keep-catalogue', 'the other way round: enter what the catalogue holds in the ledger'),
      noPublish(),
    ],
    load: async () => (await import('./commands/rebuild.ts')).rebuild,
  },
  {
    usage: 'query <sparql>',
    about: 'ask the catalogue a SELECT or an ASK',
    options: [new Option('--csv', 'print the result as CSV').conflicts('json')],
    load: async () => (await import('./commands/query.ts')).query,
  },
];

type Dispatch = (load: () => Promise<Command>, operands: string[], flags: CommonFlags) => Promise<void>;

const AFTERWORD = `
Settings come from -DNAME=value, the environment, or the file that ACCESSION_SETTINGS names.
Exit status: 0 all loaded; 1 failed or aborted; 2 wrong call or settings;
3 finished, but some records were rejected or are unknown, here or at a destination.`;

export function commandLine(dispatch: Dispatch): Commander {
  const program = newCommand(
    'accession',
    'Loads deliveries of MARC and RDF records into a catalogue, and publishes it.',
  );
  for (const { usage, about, options = [], load } of COMMANDS) {
    const command = program.command(usage).description(about);
    for (const option of options) command.addOption(option);
    command
      .option('--data <dir>', 'the data folder (default: ./accession-data)')
      .option('--json', 'print the result as JSON')
      .action(() => dispatch(load as () => Promise<Command>, command.args, command.opts()));
  }

  program.commandsGroup('Services, each on its own:');
  for (const { name, about } of SERVICES) program.command(name).description(about);
  return program.helpCommand(false).addHelpText('after', AFTERWORD);
}

function noPublish(): Option {
  return new Option('--no-publish', 'leave the dumps and the query API for a later run');
}

/** One of the words, in any letter case. */
function choice(flags: string, about: string, words: readonly string[]): Option {
  return new Option(flags, about).choices(words).argParser((text) => {
    const word = words.find((word) => word.toLowerCase() === text.toLowerCase());
    if (word === undefined) throw new InvalidArgumentError(`Expected one of ${words.join(', ')}.`);
    return word;
  });
}
