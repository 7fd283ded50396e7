import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Scene } from '../scene.ts';
import { filesBelow } from '../stores/embedded.ts';
import { compare, listed } from './compare.ts';

const IN_PLACE = [
  /^state\/[\w-]+\.sqlite(-wal|-shm)?$/,
  /^inbox\/\w+\/delivery-\d\.(zip|tar|tar\.\w\w)\.done$/,
  /^rejects\/delivery-[^/]+-rejects\.\w+$/,
  /^exports\/catalogue-((\d{17}|latest)\.(ttl|csv|xml)|latest\.json|dcat\.ttl)$/,
  /^(archive|query)\/(\.accession-format|index\.json|collected\/.+\/(deposits|events)\.json)$/,
];

export function checkStrays({ data }: Scene): string[] {
  const strays = filesBelow(data).filter((path) => !IN_PLACE.some((pattern) => pattern.test(path)));
  return listed('the data folder has stray files,', strays);
}

/** Each rejected record is once in the rejects files. */
export function checkRejects({ data, expected }: Scene): string[] {
  const folder = join(data, 'rejects');
  const texts = readdirSync(folder)
    .filter((name) => !name.startsWith('.'))
    .map((name) => join(folder, name))
    .map((path) => (path.endsWith('.zip') ? execFileSync('bsdtar', ['-xOf', path]) : readFileSync(path)));
  const marks = expected.flatMap(({ outcomes }) => outcomes.flatMap(({ mark }) => mark ?? []));
  const found = marks.flatMap((mark) => Array<string>(texts.join().split(mark).length - 1).fill(mark));
  return compare('rejects/', found, marks);
}
