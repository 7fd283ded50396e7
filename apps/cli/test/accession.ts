import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runApp, temporaryFolder } from '@accession/testing';
import { expect } from 'vitest';
import { eventsIn } from './day-events.ts';

export const EXAMPLES = fileURLToPath(new URL('../../../examples', import.meta.url));

/** The built command, in an empty folder of its own. */
export function installation(env = {}) {
  const cwd = temporaryFolder();
  const start = (...args) => runApp('cli', args, { cwd, env });
  const json = async (...args) => {
    const { stdout, stderr, status } = await start(...args, '--json');
    expect(stdout, stderr).not.toBe('');
    return { ...JSON.parse(stdout), status };
  };
  const data = join(cwd, 'accession-data');
  return {
    cwd,
    data,
    start,
    json,
    /** Runs deliveries, and gives the first job with the contents of the dumps. */
    async run(...args) {
      const result = await json('run', ...args);
      return { ...result, ...result.jobs[0], dumps: dumpsOf(result) };
    },
    write(name, content) {
      writeFileSync(join(cwd, name), content);
      return name;
    },
    events: () => eventsIn(data),
  };
}

export function dumpsOf({ exports }) {
  return Object.fromEntries(exports.map((path) => [path.slice(-3), readFileSync(path, 'utf8')]));
}

/** ISO 2709, written here and not by the code under test. */
export function book(id, title = `Book ${id}`, status = 'n') {
  const fields = [
    ['001', String(id)],
    ['245', `00\x1fa${title}`],
  ].map(([tag, text]) => [tag, Buffer.from(`${text}\x1e`)]);
  const digits = (number, width) => String(number).padStart(width, '0');
  let offset = 0;
  const directory = fields.map(([tag, { length }]) => {
    offset += length;
    return `${tag}${digits(length, 4)}${digits(offset - length, 5)}`;
  });
  const base = 24 + directory.length * 12 + 1;
  const head = `${digits(base + offset + 1, 5)}${status}am a22${digits(base, 5)} i 4500${directory.join('')}\x1e`;
  return Buffer.concat([Buffer.from(head), ...fields.map(([, bytes]) => bytes), Buffer.from('\x1d')]);
}

export function books(count, first = 1) {
  return Buffer.concat(Array.from({ length: count }, (_, index) => book(first + index)));
}

/** The distinct triples that rapper reads, sorted. */
export function triplesOf(turtle) {
  const args = ['-q', '-i', 'turtle', '-o', 'ntriples', '-', 'https://example.org/'];
  const lines = execFileSync('rapper', args, { input: turtle, encoding: 'utf8', maxBuffer: 1 << 28 }).split('\n');
  return [...new Set(lines)].filter(Boolean).sort();
}

/** The lines that yaz reads from MARCXML. */
export function fieldsOf(path) {
  return execFileSync('yaz-marcdump', ['-i', 'marcxml', path], { encoding: 'utf8' });
}
