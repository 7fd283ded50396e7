import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import type { Command } from './programs.ts';

// The system closes our end of the pipe however we die, even by SIGKILL. Node also closes it when the child exits.
const KILL_GROUP_AT_END_OF_INPUT = `
  exec 3<&0
  (trap '' TERM INT HUP; read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 &
  exec "$@" </dev/null 3<&-`;

export interface Tethered {
  readonly child: ChildProcessWithoutNullStreams;
  /** Resolves when it has ended and all its output has been read. */
  readonly ended: Promise<void>;
  /** Signals it together with all that it has started. */
  signalGroup(signal: NodeJS.Signals): void;
}

/** Starts a program that cannot outlive this process, and neither can its children. */
export function spawnTethered(command: Command, options: { cwd: string; env: NodeJS.ProcessEnv }): Tethered {
  // The shell drops variables whose names it could not use, such as those with dots, so `env` sets these after it.
  const dropped = Object.entries(options.env).filter(
    ([name, value]) => value !== undefined && !/^[a-z_]\w*$/i.test(name),
  );
  const withEnv = ['/usr/bin/env', ...dropped.map(([name, value]) => `${name}=${value}`), ...command];
  const child = spawn('/bin/sh', ['-c', KILL_GROUP_AT_END_OF_INPUT, 'sh', ...withEnv], { ...options, detached: true });
  return {
    child,
    ended: new Promise((resolve, reject) => child.on('close', () => resolve()).on('error', reject)),
    signalGroup(signal: NodeJS.Signals): void {
      if (child.pid !== undefined && child.exitCode === null && child.signalCode === null) {
        process.kill(-child.pid, signal);
      }
    },
  };
}
