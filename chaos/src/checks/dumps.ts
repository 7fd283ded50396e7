import { createHash } from 'node:crypto';
import { SOURCES } from '../input/deliveries.ts';
import type { Holdings } from '../input/model.ts';
import { DCAT, LATEST, type LatestSet, MANIFEST, type SeenDump } from '../published-dumps.ts';
import type { Scene } from '../scene.ts';
import { compare, listed } from './compare.ts';
import { jobFor, type LedgerJob } from './ledger.ts';
import { type Found, READERS } from './readers.ts';

const STAMP = /^catalogue-(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(\d{3})\.\w+$/;

/** Every dump that ever had a public name holds whole jobs, and the latest ones are the catalogue as it ends. */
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
  const last = scene.dumps.lookAtLatest();
  const atEnd = statesBetween(scene, ledger, Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY);
  return [
    ...LATEST.flatMap((name) => checkDump({ name, text: last.get(name) ?? '' }, atEnd)),
    ...new Set(scene.dumps.latestSets.filter(({ size }) => size > 0).flatMap(checkSet)),
  ];
}

/** All the latest names are of the export that the manifest describes. */
function checkSet(set: LatestSet): string[] {
  // An export of a catalogue without MARC, such as the empty one at the start, has no MARCXML.
  const hasMarc = set.get('catalogue-latest.csv')?.includes(',marc,');
  const absent = [MANIFEST, DCAT, ...LATEST].filter((name) => !set.has(name) && (hasMarc || !name.endsWith('.xml')));
  if (absent.length > 0) return listed('the latest export lacks', absent);
  const manifest: { created: string; dumps: { sha256: string }[] } = JSON.parse(set.get(MANIFEST) ?? '');
  const what = `the latest set of ${manifest.created}`;
  return [
    ...compare(
      what,
      LATEST.filter((name) => set.has(name)).map((name) =>
        createHash('sha256')
          .update(set.get(name) ?? '')
          .digest('hex'),
      ),
      manifest.dumps.map(({ sha256 }) => sha256),
    ),
    ...(set.get(DCAT)?.includes(manifest.created) ? [] : [`${what} has the ${DCAT} of another`]),
  ];
}

/** For each source, what it may have held in that time: only one thing, unless a job of it was under way. */
function statesBetween({ expected }: Scene, ledger: readonly LedgerJob[], fromMs: number, toMs: number): Holdings[][] {
  return SOURCES.map((source) => {
    const models = expected.filter(({ delivery }) => delivery.source === source);
    const jobs = models.flatMap((model) => jobFor(ledger, model) ?? []);
    const ended = jobs.filter(({ loadedMs }) => loadedMs <= fromMs).length;
    const begun = jobs.filter(({ createdAt }) => Date.parse(createdAt) <= toMs).length;
    return [new Map(), ...models.map(({ after }) => after)].slice(ended, Math.max(ended, begun) + 1);
  });
}

/** The dump holds exactly one of each source's states. It is compared with those that it is nearest to. */
function checkDump({ name, text }: Pick<SeenDump, 'name' | 'text'>, sources: readonly Holdings[][]): string[] {
  let found: Found[];
  try {
    found = READERS[name.slice(-3)]?.(text) ?? [];
  } catch (error) {
    return [`${name} cannot be read: ${error}`];
  }
  const lines = found.map(String);
  const canHold = ([iri]: Found): boolean => !name.endsWith('.xml') || iri.startsWith('urn:');
  const distance = (state: string[]): number => state.length - 2 * state.filter((line) => lines.includes(line)).length;
  const nearest = sources.flatMap(
    (states) =>
      states.map((state) => [...state].filter(canHold).map(String)).sort((a, b) => distance(a) - distance(b))[0] ?? [],
  );
  return compare(name, lines, nearest);
}
