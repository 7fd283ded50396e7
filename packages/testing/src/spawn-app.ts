import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { fileURLToPath } from 'node:url';
import { spawnTethered } from './tether.ts';

export interface AppOptions {
  /** The whole environment, but for `PATH`. */
  readonly env?: Readonly<Record<string, string>>;
  readonly cwd?: string;
}

export interface AppResult {
  /** `null` if a signal ended it. */
  readonly status: number | null;
  readonly signal: NodeJS.Signals | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** Await it for its result, or hold it to watch and signal it. */
export interface RunningApp extends Promise<AppResult> {
  readonly pid: number;
  /** What it has written so far. */
  stdout(): string;
  stderr(): string;
  running(): boolean;
  /** Sends SIGKILL, or the given signal, and waits for its end. */
  kill(signal?: NodeJS.Signals): Promise<AppResult>;
  /** Only sends the signal, as suits SIGSTOP and SIGCONT. */
  signal(signal: NodeJS.Signals): void;
}

/** Runs the built app of that folder under apps/. */
export function spawnApp(app: string, args: readonly string[] = [], options: AppOptions = {}): RunningApp {
  const main = fileURLToPath(new URL(`../../../apps/${app}/dist/main.js`, import.meta.url));
  if (!existsSync(main)) throw new Error(`${main} is missing: run \`pnpm run build\` first`);
  return spawnNode([main, ...args], options);
}

/** Runs Node with these arguments. */
export function spawnNode(args: readonly string[], { env, cwd = tmpdir() }: AppOptions = {}): RunningApp {
  const { child, ended } = spawnTethered([process.execPath, ...args], { cwd, env: { PATH: process.env.PATH, ...env } });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text: string) => {
      output[name] += text;
    });
  }
  const result = ended.then((): AppResult => ({ status: child.exitCode, signal: child.signalCode, ...output }));
  return Object.assign(result, {
    pid: child.pid as number,
    stdout: (): string => output.stdout,
    stderr: (): string => output.stderr,
    running: (): boolean => child.exitCode === null && child.signalCode === null,
    signal: (signal: NodeJS.Signals): void => void child.kill(signal),
    kill(signal: NodeJS.Signals = 'SIGKILL'): Promise<AppResult> {
      child.kill(signal);
      return result;
    },
  });
}
