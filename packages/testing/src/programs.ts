import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

/** A program and its arguments. */
export type Command = readonly [string, ...string[]];

/** Where scripts/install-servers puts conda-forge's programs. It is outside the checkout, so that clones share it. */
export const INSTALLED = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'accession');
const CONDA_PREFIX = join(INSTALLED, 'servers');

export function findOnPath(name: string): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
}

/** How to run one of conda-forge's x86-64 programs on this machine, or else the machine's own copy of it. */
export function findCondaProgram(name: string): Command | undefined {
  const path = join(CONDA_PREFIX, 'bin', name);
  if (!existsSync(path)) {
    const own = findOnPath(name);
    return own === undefined ? undefined : [own];
  }
  if (process.arch === 'x64') return [path];
  const qemu = findOnPath('qemu-x86_64');
  const sysroot = join(CONDA_PREFIX, 'x86_64-conda-linux-gnu', 'sysroot');
  return qemu === undefined ? undefined : [qemu, '-cpu', 'max', '-L', sysroot, path];
}
