import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

function mapFiles(folder, read) {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true }).sort() : [];
  const files = names.filter((name) => statSync(join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, read(join(folder, name))]));
}

/** The text of every file below the folder, by its path there. */
export const textsIn = (folder) => mapFiles(folder, (path) => readFileSync(path, 'utf8'));

export const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

export function publish(data, yaml) {
  mkdirSync(join(data, 'config'), { recursive: true });
  writeFileSync(join(data, 'config/publish.yaml'), yaml);
}

/** The files of the data folder's archive and API that the work wrote. */
export async function writtenBy(data, work) {
  const stamps = () => mapFiles(data, (path) => `${statSync(path).ino} ${statSync(path, { bigint: true }).ctimeNs}`);
  const before = stamps();
  await work();
  const changed = Object.entries(stamps()).filter(([name, stamp]) => before[name] !== stamp);
  return changed.map(([name]) => name).filter((name) => !name.startsWith('state'));
}

/** The ids of each view's events, by the view's folder. */
export function viewsOf(data, day) {
  const views = Object.entries(textsIn(join(data, 'query/collected', day)));
  return Object.fromEntries(
    views.map(([name, text]) => [name.slice(0, -'events.json'.length), JSON.parse(text).events.map(({ id }) => id)]),
  );
}
