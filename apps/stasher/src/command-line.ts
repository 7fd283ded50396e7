import { integer } from '@accession/config';
import { newCommand } from '@accession/service';
import { InvalidArgumentError } from 'commander';
import type { DayChoice } from './day-range.ts';
import { type Day, isDay, RECENT_DAYS } from './days.ts';

export interface StasherCommand {
  readonly name: string;
  readonly about: string;
  /** How many days it covers, unless told otherwise. */
  readonly days: number;
  readonly archive: boolean;
  readonly publish: boolean;
}

const [ARCHIVE, PUBLISH, BOTH] = [
  { archive: true, publish: false },
  { archive: false, publish: true },
  { archive: true, publish: true },
];

const COMMANDS: readonly StasherCommand[] = [
  { name: 'daily-archive', about: 'fetch yesterday (UTC) into the archive', days: 1, ...ARCHIVE },
  { name: 'daily-load-query-api', about: "build yesterday's API from the archive", days: 1, ...PUBLISH },
  { name: 'daily', about: 'do both', days: 1, ...BOTH },
  { name: 'historical-archive', about: `fetch the last ${RECENT_DAYS} days`, days: RECENT_DAYS, ...ARCHIVE },
  { name: 'historical-load-query-api', about: 'build the API of those days', days: RECENT_DAYS, ...PUBLISH },
  { name: 'schedule', about: 'stay, run at STASH_CRON_PATTERN, and catch up on missed days', days: 1, ...BOTH },
];

export interface Call extends DayChoice {
  readonly command: StasherCommand;
  readonly data?: string;
  readonly profile?: string;
}

export function parseCall(args: readonly string[]): Call {
  const program = newCommand('accession stasher', "Archives each day's deposits, and publishes them as a static API.")
    .option('--days <n>', 'how many days', parseCount)
    .option('--from <day>', 'the first day, like 2016-04-21', parseDay)
    .option('--until <day>', 'the last day (default: yesterday)', parseDay)
    .option('--profile <name>', 'also read settings from config/<name>/config.edn')
    .option('--data <dir>', 'the data folder')
    .configureHelp({ showGlobalOptions: true })
    .addHelpText('after', '\nSettings come from -DNAME=value, then the environment, then the profile.');
  let chosen: StasherCommand | undefined;
  for (const command of COMMANDS) {
    program
      .command(command.name)
      .description(command.about)
      .action(() => {
        chosen = command;
      });
  }
  program.parse(args, { from: 'user' });
  return { ...program.opts(), command: chosen ?? program.help({ error: true }) };
}

function parseCount(text: string): number {
  const count = integer(1, 36_500);
  return count.parse(text) ?? refuse(count.expected);
}

function parseDay(text: string): Day {
  return isDay(text) && text >= '1970' ? text : refuse('a day from 1970 on, like 2016-04-21');
}

function refuse(expected: string): never {
  throw new InvalidArgumentError(`Expected ${expected}.`);
}
