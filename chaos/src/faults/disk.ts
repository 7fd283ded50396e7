import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RunningApp } from '@accession/testing/standalone';

export type Shortage = 'full disk' | 'file size limit';

/** How the system and SQLite say that a write found no room. */
export const NO_ROOM = /ENOSPC|EFBIG|disk is full|disk I\/O error|no space left|file too large/i;

const UNMOUNT_AT_END_OF_INPUT = 'read -r _; umount --lazy "$1"';

/** Where a round keeps its data folder: on a small file system of its own, if this user may mount one. */
export class Disk {
  readonly #path: string;
  readonly #unmount: (() => Promise<unknown>) | undefined;

  constructor(path: string, wantsMount: boolean) {
    this.#path = path;
    mkdirSync(path);
    if (!wantsMount || spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=96m', 'chaos', path]).status !== 0) return;
    // The system closes this pipe however we die, so no mount is left behind.
    const unmounter = spawn('/bin/sh', ['-c', UNMOUNT_AT_END_OF_INPUT, 'sh', path], {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    const unmounted = once(unmounter, 'exit');
    this.#unmount = () => {
      unmounter.stdin.destroy();
      return unmounted;
    };
  }

  /** Only a file system of our own is ever filled. */
  get shortage(): Shortage {
    return this.#unmount ? 'full disk' : 'file size limit';
  }

  /** Leaves room for so many bytes. The processes stand still meanwhile, so that it comes at the chosen moment. */
  fill(processes: readonly RunningApp[], room: number): void {
    for (const running of processes) running.signal('SIGSTOP');
    if (this.#unmount) {
      const { bavail, bsize } = statfsSync(this.#path);
      try {
        writeFileSync(join(this.#path, 'filler'), Buffer.alloc(Math.max(0, bavail * bsize - room)));
      } catch (error) {
        if (!NO_ROOM.test(String(error))) throw error;
      }
    } else limitFileSize(processes, room);
    for (const running of processes) running.signal('SIGCONT');
  }

  free(processes: readonly RunningApp[]): void {
    if (this.#unmount) rmSync(join(this.#path, 'filler'), { force: true });
    else limitFileSize(processes, 'unlimited');
  }

  async close(): Promise<void> {
    await this.#unmount?.();
  }
}

// Only the soft limit is set, since raising a hard one again takes root.
function limitFileSize(processes: readonly RunningApp[], bytes: number | 'unlimited'): void {
  for (const { pid } of processes.filter((one) => one.running())) {
    const { error } = spawnSync('prlimit', [`--pid=${pid}`, `--fsize=${bytes}:`]);
    if (error) throw new Error('prlimit, of util-linux, is needed to limit the size of files', { cause: error });
  }
}
