import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type AppOptions, spawnApp } from '@accession/testing/standalone';

export interface Timed {
  readonly seconds: number;
}

export interface Measured extends Timed {
  /** Peak resident memory, in millions of bytes. */
  readonly megabytes: number;
  readonly stdout: string;
}

// Linux hands a parent's maxRSS on to its child, so the child reads its own high-water mark.
const REPORT_PEAK = `import { readFileSync } from 'node:fs';
  process.on('exit', () => console.error(/VmHWM.*/.exec(readFileSync('/proc/self/status', 'utf8'))[0]));`;

const scratch = mkdtempSync(join(tmpdir(), 'accession-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** An empty folder, which is removed when the benchmark ends. */
export function newFolder(): string {
  return mkdtempSync(join(scratch, 'folder-'));
}

export async function secondsOf(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

/** The option that has Node run this code first. */
export function preload(code: string): string {
  return `--import=data:text/javascript,${encodeURIComponent(code)}`;
}

/** Runs a built app to its end, which must be a good one. */
export async function measureApp(app: string, args: readonly string[], env: AppOptions['env'] = {}): Promise<Measured> {
  const NODE_OPTIONS = `${env.NODE_OPTIONS ?? ''} ${preload(REPORT_PEAK)}`;
  const began = performance.now();
  const { status, stdout, stderr } = await spawnApp(app, args, { env: { ...env, NODE_OPTIONS } });
  if (status !== 0) throw new Error(`${app} ended with ${status}: ${stdout}${stderr}`);
  return { seconds: (performance.now() - began) / 1000, megabytes: peakIn(stderr), stdout };
}

/** The peak so far of a process that is running. */
export function megabytesOf(pid: number): number {
  return peakIn(readFileSync(`/proc/${pid}/status`, 'utf8'));
}

/** Of several runs, the one whose time is the median. */
export async function medianOf<T extends Timed>(runs: number, measure: () => Promise<T>): Promise<T> {
  const all: T[] = [];
  for (let run = 0; run < runs; run++) all.push(await measure());
  return medianBy(all, ({ seconds }) => seconds);
}

/** The median runs of both. They take turns, so that a slow spell of the machine falls on both. */
export async function mediansInTurns<Ours extends Timed, Peer extends Timed>(
  runs: number,
  measureOurs: () => Promise<Ours>,
  measurePeer: () => Promise<Peer>,
): Promise<[Ours, Peer]> {
  const [ours, peers]: [Ours[], Peer[]] = [[], []];
  for (let run = 0; run < runs; run++) {
    ours.push(await measureOurs());
    peers.push(await measurePeer());
  }
  return [medianBy(ours, ({ seconds }) => seconds), medianBy(peers, ({ seconds }) => seconds)];
}

/** The item whose figure is the median. */
export function medianBy<T>(items: readonly T[], figureOf: (item: T) => number): T {
  return [...items].sort((a, b) => figureOf(a) - figureOf(b))[Math.floor(items.length / 2)] as T;
}

export function report(what: string, { seconds, megabytes }: { seconds: number; megabytes?: number }): void {
  const time = seconds < 1 ? `${(seconds * 1000).toFixed(0)} ms` : `${seconds.toFixed(1)} s`;
  console.log(`${what}: ${time}${megabytes === undefined ? '' : `, peak ${megabytes.toFixed(0)} MB`}`);
}

/** Every ratio is Accession's figure divided by the one that it is compared with, so less is better. */
export function reportRatio(what: string, ratio: number): void {
  console.log(`  ${what}: ${ratio.toFixed(2)}`);
}

function peakIn(status: string): number {
  return (Number([...status.matchAll(/VmHWM:\s*(\d+)/g)].at(-1)?.[1]) * 1024) / 1e6;
}
