import { setFlagsFromString } from 'node:v8';
import { type Layer, splitSettings, UsageError } from '@accession/config';
import { CommanderError } from 'commander';
import { isBug, messageOf } from './errors.ts';

export const EXIT = { ok: 0, failed: 1, wrongCall: 2, someRejected: 3 } as const;
export type ExitStatus = (typeof EXIT)[keyof typeof EXIT];

/** `timeout` and `npm run` pass on a signal that we also get directly. Two signals within this time count as one. */
const SAME_SIGNAL_MS = 1000;

/** All that a program learns from outside. */
export interface Invocation {
  /** Its arguments, less the `-D` settings. */
  readonly args: readonly string[];
  /** Where its settings come from, strongest first. */
  readonly layers: readonly Layer[];
  /** A sentence for each `-D` name that is no setting. */
  readonly unknown?: readonly string[];
  /** Fires on SIGTERM or SIGINT: finish the step in hand and return. A later signal ends the process at once. */
  readonly signal: AbortSignal;
}

export type Program = (invocation: Invocation) => Promise<ExitStatus>;

/** For `catch`. A service that is stopped while it waits for a server has not failed. */
export function unlessStopped(signal: AbortSignal): (error: unknown) => ExitStatus {
  return (error) => {
    if (!signal.aborted) throw error;
    return EXIT.ok;
  };
}

/** Runs a program as this process, and ends the process with its status. */
export async function launch(program: Program): Promise<never> {
  // A heap may grow to 2.5 times its live size before it is cleared. V8's own 4 times costs memory, and 1.5 costs time.
  setFlagsFromString('--heap-growing-percent=150');
  const stop = new AbortController();
  let stoppedAt: number | undefined;
  for (const name of ['SIGTERM', 'SIGINT'] as const) {
    process.on(name, () => {
      stoppedAt ??= performance.now();
      if (performance.now() - stoppedAt > SAME_SIGNAL_MS) process.exit(EXIT.failed);
      stop.abort(new Error(`stopped by ${name}`));
    });
  }
  // `accession outcomes … | head` closes the pipe when it has seen enough.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    process.exit(error.code === 'EPIPE' ? EXIT.ok : report(error));
  });

  const start = async (): Promise<ExitStatus> =>
    program({ ...splitSettings(process.argv.slice(2), process.env), signal: stop.signal });
  const status = await start().catch(report);

  for (const stream of [process.stdout, process.stderr]) await new Promise((flushed) => stream.write('', flushed));
  process.exit(status);
}

function report(error: unknown): ExitStatus {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.wrongCall;
  process.stderr.write(`${messageOf(isBug(error) ? (error as Error).stack : error)}\n`);
  return error instanceof UsageError ? EXIT.wrongCall : EXIT.failed;
}
