// Only the command that is called gets loaded, which keeps `--help` quick.
import { EXIT, type ExitStatus, newCommand, type Program, repeatable } from '@accession/service';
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
    about: 'load files or folders of records, then bring the dumps and the destinations up to date',
    options: [
      new Option(
        '--source <name>',
        'the source that delivered them (default: their subfolder of inbox/, or "default")',
      ),
      new Option('--prio', 'go ahead of the bulk jobs that other processes are loading'),
      choice(
        '--operation <operation>',
        'what to do with each record (default: UPSERT, which creates or updates)',
        OPERATIONS,
      ),
      new Option('--replace', 'replace a held RDF record whole, and not property by property'),
      new Option('--complete', 'the delivery is the whole source: delete the held records that it lacks'),
      new Option('--no-complete', 'the delivery is only a part, although the profile says "complete: true"'),
      dryRun(),
      new Option('--again', 'load a delivery even if it was loaded before'),
      new Option('--together', 'take all the files as one delivery'),
      ...guardOptions(),
      encoding(),
      noPublish(),
    ],
    load: async () => (await import('./commands/run.ts')).run,
  },
  {
    usage: 'fetch [sources...]',
    about: "download what is new on vendors' servers, and load it as run does",
    options: [
      dryRun(),
      new Option('--again', 'also download the files that were fetched before'),
      ...guardOptions(),
      choice('--operation <operation>', 'what Aleph is to do with each record; only with RECORD_LOAD_URL', [
        'CREATE',
        'UPDATE',
      ]),
      noPublish(),
    ],
    load: async () => (await import('./commands/fetch.ts')).fetch,
  },
  {
    usage: 'reapply <source>',
    about: "put a source's records through its profile again, after you have changed the profile",
    options: [
      dryRun(),
      repeatable('--allow <guards>', 'with "deletions", go on even if the rules now skip too many held records'),
      new Option('--force', 'the same as --allow deletions'),
      noPublish(),
    ],
    load: async () => (await import('./commands/whole-source.ts')).reapply,
  },
  {
    usage: 'remove <source>',
    about: 'delete all records of a source, as a job that you can undo',
    options: [dryRun(), noPublish()],
    load: async () => (await import('./commands/whole-source.ts')).remove,
  },
  {
    usage: 'send [destinations...]',
    about: 'bring destinations up to date; name a new destination here to start it',
    options: [
      new Option('--dry-run', 'show what would be created, updated and deleted there, and change nothing'),
      new Option('--limit <number>', 'send at most this many records, as a trial'),
      new Option('--retry', 'also send the records that the destination rejected before'),
      repeatable('--allow <guards>', 'with "deletions", go on even if too many records would be deleted there'),
    ],
    load: async () => (await import('./commands/send.ts')).send,
  },
  {
    usage: 'serve',
    about: 'show the dashboard; fetch, load, publish and send until stopped',
    options: [
      new Option('--host <address>', 'the address to listen on (default: 127.0.0.1)'),
      new Option('--port <number>', 'the port to listen on (default: 8080)'),
      choice('--operation <operation>', 'what Aleph is to do with each record; only with RECORD_LOAD_URL', [
        'CREATE',
        'UPDATE',
      ]),
    ],
    load: async () => (await import('./commands/serve.ts')).serve,
  },
  {
    usage: 'inspect <files...>',
    about: 'show the formats, encodings, fields and ids in files, and propose a profile',
    options: [encoding(), new Option('--profile', 'print only the proposed profile').conflicts('json')],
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
      choice('--format <format>', 'the format of the MARC records (default: iso2709)', ['iso2709', 'marcxml']),
      new Option('--out <dir>', 'a new or empty folder to write to (default: ./changes-JOB)'),
    ],
    load: async () => (await import('./commands/changes.ts')).changes,
  },
  {
    usage: 'export',
    about: 'write the held records to one file',
    options: [
      repeatable('--source <name>', 'write only this source; repeat the flag for several (default: all sources)'),
      new Option('--format <format>', "iso2709, marcxml, mrk, turtle or csv (default: by the file's extension)"),
      new Option('--out <file>', 'the file to write (default: standard output)'),
    ],
    load: async () => (await import('./commands/export.ts')).exportRecords,
  },
  {
    usage: 'undo <job>',
    about: 'reverse a job: delete what it created, and restore what it updated or deleted',
    options: [noPublish()],
    load: async () => (await import('./commands/undo.ts')).undo,
  },
  {
    usage: 'prune',
    about: 'free the disk space of old jobs, which can then no longer be undone',
    options: [
      new Option(
        '--before <day>',
        'prune the jobs that ended before this day (UTC), like 2026-01-31',
      ).makeOptionMandatory(),
    ],
    load: async () => (await import('./commands/prune.ts')).prune,
  },
  {
    usage: 'abort <job>',
    about: 'stop a job; the records that it has loaded stay',
    load: async () => (await import('./commands/abort.ts')).abort,
  },
  {
    usage: 'check',
    about: 'check that the ledger, the catalogue and the dumps agree',
    load: async () => (await import('./commands/check.ts')).check,
  },
  {
    usage: 'rebuild',
    about: 'fill a new or damaged catalogue with the records in the ledger',
    options: [
      new Option('--keep-catalogue', 'keep the catalogue as it is, and enter its records in the ledger'),
      noPublish(),
    ],
    load: async () => (await import('./commands/rebuild.ts')).rebuild,
  },
  {
    usage: 'query <sparql>',
    about: 'run a SPARQL query (SELECT or ASK) on the catalogue',
    options: [new Option('--csv', 'print the result as CSV').conflicts('json')],
    load: async () => (await import('./commands/query.ts')).query,
  },
];

type Dispatch = (load: () => Promise<Command>, operands: string[], flags: CommonFlags) => Promise<void>;

export const EXIT_MEANINGS: Readonly<Record<ExitStatus, string>> = {
  [EXIT.ok]: 'all went well',
  [EXIT.failed]: 'a job failed or was aborted, check found a problem, or the command could not finish',
  [EXIT.wrongCall]: 'a flag, a setting or a configuration file is wrong, or the stores do not belong together',
  [EXIT.someRejected]: 'finished, but some records or files were rejected or are unknown, here or at a destination',
};

const AFTERWORD = [
  '',
  'Settings come from -DNAME=value, the environment, or the file that ACCESSION_SETTINGS names.',
  '',
  'Exit status:',
  ...Object.entries(EXIT_MEANINGS).map(([status, meaning]) => `  ${status}  ${meaning}`),
].join('\n');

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

function dryRun(): Option {
  return new Option('--dry-run', 'show what would happen, and change nothing');
}

function guardOptions(): Option[] {
  return [
    repeatable('--allow <guards>', 'lift the guards that you name: conflicts, stale or deletions, with commas between'),
    new Option('--force', 'lift all three guards'),
  ];
}

function encoding(): Option {
  return new Option('--encoding <name>', 'read MARC records that are not UTF-8 in this encoding, like windows-1251');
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
