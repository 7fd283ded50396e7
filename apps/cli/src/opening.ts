import type { Settings } from '@accession/config';
import { createLogger, logSettings } from '@accession/logger';
import { type Opening, PATIENCE_MS } from '@accession/service';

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
