import type { Layer, Settings } from '@accession/config';
import { createLogger, logSettings } from '@accession/logger';
import type { ExitStatus } from '@accession/service';
import { type Opening, PATIENCE_MS } from '@accession/service';

export interface CommonFlags {
  readonly data?: string;
  readonly json?: true;
}

/** What follows a command's name, as the command line has parsed it. */
export interface Call<Flags = object> {
  readonly operands: readonly string[];
  readonly flags: CommonFlags & Flags;
  readonly layers: readonly Layer[];
  readonly signal: AbortSignal;
}

export type Command<Flags = object> = (call: Call<Flags>) => Promise<ExitStatus>;

/** A command says what happened in its result, so its log keeps to what went wrong. */
export const commandSettings = { LOG_LEVEL: { ...logSettings.LOG_LEVEL, default: 'warn' } };

export function openingFor(
  settings: Settings<typeof commandSettings>,
  signal: AbortSignal,
  output: { write(line: string): unknown } = process.stderr,
): Opening {
  const log = createLogger('accession', { level: settings.LOG_LEVEL, readable: true, output });
  return { log, signal, patienceMs: PATIENCE_MS.command };
}
