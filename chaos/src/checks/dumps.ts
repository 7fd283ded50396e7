import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SOURCES } from '../input/deliveries.ts';
import type { Holdings } from '../input/model.ts';
import type { SeenDump } from '../published-dumps.ts';
import type { Scene } from '../scene.ts';
import { compare, listed } from './compare.ts';
import { jobFor, type LedgerJob } from './ledger.ts';
import { type Found, READERS } from './readers.ts';

const STAMP = /^catalogue-(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(\d{3})\.\w+$/;

/** Every dump that ever had a public name is whole, and the latest ones are the catalogue as it ends. */
export function checkDumps(scene: Scene, ledger: readonly LedgerJob[]): string[] {
  const seen = scene.dumps.all();
  const stamped = seen.filter(({ name }) => STAMP.test(name));
  const strangers = seen.filter(({ text }) => !stamped.some((dump) => dump.text === text)).map(({ name }) => name);
  const problems = listed('of the latest dumps, these were never published under a date:', strangers);
  for (const dump of stamped) {
    const begunMs = Date.parse(dump.name.replace(STAMP, '$1-$2-$3T$4:$5:$6.$7Z'));
    problems.push(...checkDump(dump, statesBetween(scene, ledger, begunMs, dump.writtenMs)));
  }
  return [...problems, ...checkLatest(scene, ledger)];
}

function checkLatest(scene: Scene, ledger: readonly LedgerJob[]): string[] {
  const pathOf = (extension: string): string => join(scene.data, 'exports', `catalogue-latest.${extension}`);
  const absent = ['json', ...Object.keys(READERS)].filter((extension) => !existsSync(pathOf(extension)));
  if (absent.length > 0) return listed('the latest export lacks', absent);

  const manifest: { dumps: { sha256: string }[] } = JSON.parse(readFileSync(pathOf('json'), 'utf8'));
  const atEnd = statesBetween(scene, ledger, Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY);
  const latest = Object.keys(READERS).map((extension) => ({
    name: `catalogue-latest.${extension}`,
    text: readFileSync(pathOf(extension), 'utf8'),
  }));
  return [
    ...latest.flatMap((dump) => checkDump(dump, atEnd)),
    ...compare(
      "the manifest's list of checksums",
      manifest.dumps.map(({ sha256 }) => sha256),
      latest.map(({ text }) => createHash('sha256').update(text).digest('hex')),
    ),
  ];
}

/** For each source, what it may have held in that time: only one thing, unless a job of it was under way. */
function statesBetween({ expected }: Scene, ledger: readonly LedgerJob[], fromMs: number, toMs: number): Holdings[][] {
  return SOURCES.map((source) => {
    const models = expected.filter(({ delivery }) => delivery.source === source);
    const jobs = models.flatMap((model) => jobFor(ledger, model) ?? []);
    const ended = jobs.filter(({ modifiedAt }) => Date.parse(modifiedAt) <= fromMs).length;
    const begun = jobs.filter(({ createdAt }) => Date.parse(createdAt) <= toMs).length;
    return [new Map(), ...models.map(({ after }) => after)].slice(ended, Math.max(ended, begun) + 1);
  });
}

function checkDump({ name, text }: Pick<SeenDump, 'name' | 'text'>, sources: readonly Holdings[][]): string[] {
  let found: Found[];
  try {
    found = READERS[name.slice(-3)]?.(text) ?? [];
  } catch (error) {
    return [`${name} cannot be read: ${error}`];
  }
  const titles = new Map(found);
  const right = sources.flatMap((states) =>
    [...new Set(states.flatMap((state) => [...state.keys()]))].flatMap((iri) => {
      if (name.endsWith('.xml') && !iri.startsWith('urn:')) return [];
      const allowed = states.map((state) => state.get(iri));
      const title = allowed.includes(titles.get(iri)) ? titles.get(iri) : allowed[0];
      return title === undefined ? [] : [String([iri, title])];
    }),
  );
  return compare(name, found.map(String), right);
}
