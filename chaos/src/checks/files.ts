import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { LATEST_LINK } from '../published-dumps.ts';
import type { Scene } from '../scene.ts';
import { filesBelow } from '../stores/embedded.ts';
import { compare, listed } from './compare.ts';

const IN_PLACE = [
  /^\.job-store\.json$/,
  /^state\/(search\/)?[\w-]+\.sqlite(-wal|-shm)?$/,
  /^inbox\/\w+\/delivery-\d\.(zip|tar|tar\.\w\w)\.done$/,
  /^rejects\/delivery-[^/]+-rejects\.\w+$/,
  /^(archive|query)\/(\.accession-format|(index|scopes)\.json|collected\/.+\/(deposits\.json\.gz|events\.json|events\.pack))$/,
];
const PUBLISHED = /^catalogue-((\d{17}|latest)\.(ttl|csv|xml)|(\d{17}|latest)\.json|dcat\.ttl)$/;

export function checkStrays({ data }: Scene): string[] {
  const strays = filesBelow(data).filter(
    (path) => !path.startsWith('exports/') && !IN_PLACE.some((pattern) => pattern.test(path)),
  );
  return listed('the data folder has stray files,', [...strays, ...strayExports(join(data, 'exports'))]);
}

/** Links and folders count too: only the set in view may be there, and no name that leads nowhere. */
function strayExports(folder: string): string[] {
  const link = join(folder, LATEST_LINK);
  const inUse = existsSync(link) ? [LATEST_LINK, readlinkSync(link)] : [];
  return readdirSync(folder)
    .filter((name) => !inUse.includes(name) && !(PUBLISHED.test(name) && existsSync(join(folder, name))))
    .map((name) => `exports/${name}`);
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
