import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';
import { writePasswords } from '../src/passwords.ts';

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
export const APPS = ['fetcher', 'extractor', 'importer', 'export-generator', 'stasher', 'forwarder', 'dashboard'];

/** compose.yaml as docker-compose understands it in a fresh clone. It needs no engine for that. */
export function readCompose() {
  // An empty file takes the place of any .env.
  const args = ['--env-file', 'inbox/.gitkeep', '--file', 'compose.yaml', '--profile', 'commands', 'config'];
  const options = { cwd: CHECKOUT, env: { PATH: process.env.PATH }, encoding: 'utf8' } as const;
  return parse(execFileSync('docker-compose', args, options), { version: '1.1' });
}

/** The settings that the Dockerfile gives to this target. */
export function imageSettings(target: string): Record<string, string> {
  const stages = readFileSync(`${CHECKOUT}/docker/Dockerfile`, 'utf8')
    .replaceAll('\\\n', '')
    .split(/^FROM \S+ AS /m);
  const lines = stages
    .filter((stage) => stage.startsWith('runtime\n') || stage.startsWith(`${target}\n`))
    .flatMap((stage) => stage.match(/(?<=^ENV ).*/gm) ?? []);
  const pairs = lines.flatMap((line) => line.split(/ +/)).map((pair) => pair.split('='));
  return Object.fromEntries(pairs.filter(([name]) => name !== 'NODE_ENV'));
}

/** What the service `passwords` writes, below `root`. Gives a function that reads one of its files. */
export async function makePasswords(root: string, given = {}) {
  const PASSWORDS_DIR = join(root, 'passwords');
  mkdirSync(PASSWORDS_DIR, { recursive: true });
  await writePasswords({ PASSWORDS_DIR, ...given });
  return (name: string) => readFileSync(join(PASSWORDS_DIR, name), 'utf8').trim();
}

/** The options for a Virtuoso with the compose file's settings and script, whose passwords are below `root`. */
export function virtuosoOptions({ environment, volumes }, root: string) {
  const local = (text: string) => text.replaceAll('/passwords', join(root, 'passwords'));
  const ini = {};
  for (const [name, value] of Object.entries(environment)) {
    const [, section, key] = /^VIRT_([^_]+)_(.+)$/.exec(name) ?? [];
    if (section) ini[section] = { ...ini[section], [key]: local(value) };
  }
  const [script] = volumes.find((volume) => volume.endsWith(':/data/autoexec.isql:ro')).split(':');
  return { ini, autoexec: local(readFileSync(script, 'utf8')), isOpen: false };
}
