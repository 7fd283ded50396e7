import { execFileSync } from 'node:child_process';
import { createCipheriv, createHash } from 'node:crypto';
import { mkdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readSettings } from '@accession/config';
import { collect, temporaryFolder } from '@accession/testing';
import { archiveSettings, entriesOf } from '../src/index.ts';

export const MODIFIED = new Date('2020-01-02T12:00:00Z');

type Files = Record<string, string | Buffer>;

/** Writes the files to a folder, runs a shell command there, and gives what that wrote to `$OUT`. */
export function packed(files: Files, command: string): Buffer {
  const folder = temporaryFolder();
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, 'in', name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    utimesSync(path, MODIFIED, MODIFIED);
  }
  const OUT = join(folder, 'out.bin');
  execFileSync('sh', ['-c', command], { cwd: join(folder, 'in'), env: { ...process.env, OUT, LC_ALL: 'C.UTF-8' } });
  return readFileSync(OUT);
}

export function entriesIn(delivery: Buffer | string, { settings = {}, name = 'delivery', ...options } = {}) {
  const folder = temporaryFolder();
  writeFileSync(join(folder, name), delivery);
  const all = readSettings(archiveSettings, [{ ACCESSION_DATA: join(folder, 'data'), ...settings }]);
  return entriesOf(join(folder, name), { settings: all, openNested: true, ...options });
}

/** Each entry's path and content, in the form of `summaryOf`. */
export async function read(delivery: Buffer | string, options = {}) {
  const files: Files = {};
  for await (const { path, kind, content } of entriesIn(delivery, options)) {
    files[path.join(' › ')] = kind === 'file' ? Buffer.concat(await collect(content)) : kind;
  }
  return summaryOf(files);
}

/** Long content becomes its hash, so that a failure is readable. */
export function summaryOf(files: Files) {
  const short = (content: string | Buffer) =>
    content.length < 200 ? String(content) : createHash('sha256').update(content).digest('hex');
  return Object.fromEntries(Object.entries(files).map(([name, content]) => [name, short(content)]));
}

/** Bytes that do not pack, the same each time. */
export function noise(length: number): Buffer {
  return createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16)).update(Buffer.alloc(length));
}

/** Text with repeats both near and far. */
export function prose(lines: number): string {
  const picks = noise(2 * lines);
  const line = (index: number) =>
    `<record id="${index}">${(picks.readUInt16LE(2 * index) ** 3).toString(36)}</record>\n`;
  return Array.from({ length: lines }, (_, index) => line(index)).join('');
}
