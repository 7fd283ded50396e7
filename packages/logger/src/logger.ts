import { hideCredentials, parsed, setting, type Value } from '@accession/config';
import { type LevelWithSilent, type Logger, pino } from 'pino';

export type { Logger };

// The tools that our services replace use winston's and logback's names for levels.
const LEVELS = new Map<string, LevelWithSilent>([
  ...(['fatal', 'error', 'warn', 'info', 'debug', 'trace', 'silent'] as const).map((level) => [level, level] as const),
  ['http', 'info'],
  ['verbose', 'debug'],
  ['silly', 'trace'],
  ['all', 'trace'],
  ['off', 'silent'],
]);

export const logLevel: Value<LevelWithSilent> = parsed('one of error, warn, info, debug, trace, silent', (text) =>
  LEVELS.get(text.trim().toLowerCase()),
);

export const logSettings = {
  LOG_LEVEL: setting(logLevel, { about: 'The least severe kind of message that is logged.', default: 'info' }),
};

export interface LoggerOptions {
  readonly level: LevelWithSilent;
  /** Standard error, unless another is given. */
  readonly output?: { write(line: string): unknown; readonly isTTY?: boolean };
  /** Lines for people instead of JSON. By default, where the output is a terminal. */
  readonly readable?: boolean;
}

export function createLogger(name: string, options: LoggerOptions): Logger {
  const output = options.output ?? process.stderr;
  const format = (options.readable ?? output.isTTY) ? readable : (line: string): string => line;
  return pino(
    {
      level: options.level,
      base: { name },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      serializers: { err: describeError, error: (error) => (error instanceof Error ? describeError(error) : error) },
    },
    { write: (line) => void output.write(format(hideCredentials(line))) },
  );
}

// Drivers hang their connection options, passwords included, on the errors that they throw.
function describeError(error: Error | undefined): object {
  return { message: error?.message ?? String(error), stack: error?.stack };
}

export const silentLogger: Logger = pino({ level: 'silent' }, { write: () => {} });

/** Turns one JSON log line into one that a person can read. */
export function readable(line: string): string {
  const { level, time, name, msg, err, ...details } = JSON.parse(line);
  const words = [
    new Date(time).toTimeString().slice(0, 8),
    String(level).padEnd(5),
    `${name}:`,
    err?.message && err.message !== msg ? `${msg}: ${err.message}` : msg,
    ...Object.entries(details).map(([key, value]) => `${key}=${JSON.stringify(value)}`),
  ];
  // Messages quote file names and records, whose control characters a terminal would obey.
  return `${words.join(' ').replace(/\p{Cc}/gu, ' ')}\n`;
}
