import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
export const APPS = ['extractor', 'importer', 'export-generator', 'stasher', 'dashboard'];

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
