/*
 * Format 1 recorded the order of its chunks only as times from the importers' clocks. If those times put a later job
 * before an earlier one, then either the later job really went first (as a prio job does), or a clock was wrong.
 *
 * The texts tell which. The chunks are replayed in order of time, while `held` has a digest of each record's version so
 * far. A chunk whose `before` texts are the held ones really came next. Otherwise, chunks of earlier jobs are replayed
 * first, until it fits.
 */
import { hash } from 'node:crypto';
import { isChange, type LedgerRow } from '../model/outcome.ts';

export interface TimedChunk {
  readonly id: string;
  readonly jobNumber: number;
}

const PRUNED = '';

/** Takes one source's chunks in the order of their times, and gives them in the order in which they were loaded. */
export async function inLoadedOrder(
  byTime: readonly TimedChunk[],
  rowsOf: (chunk: TimedChunk) => Promise<readonly LedgerRow[]>,
): Promise<readonly TimedChunk[]> {
  const byJob = byTime.toSorted((a, b) => a.jobNumber - b.jobNumber);
  if (byJob.every((chunk, index) => chunk === byTime[index])) return byTime;

  const held = new Map<string, string>();
  const loaded = new Set<TimedChunk>();
  const take = (chunk: TimedChunk, changes: readonly LedgerRow[]): void => {
    loaded.add(chunk);
    for (const row of changes) {
      if (row.status === 'deleted') held.delete(keyOf(row));
      else held.set(keyOf(row), digestOf(row.after));
    }
  };
  const changesOf = async (chunk: TimedChunk): Promise<LedgerRow[]> =>
    (await rowsOf(chunk)).filter(({ status }) => isChange(status));

  let earliest = 0;
  for (const chunk of byTime) {
    const changes = loaded.has(chunk) ? [] : await changesOf(chunk);
    while (!loaded.has(chunk) && !changes.every((row) => replaces(row, held.get(keyOf(row))))) {
      const other = byJob[earliest];
      if (!other || other.jobNumber >= chunk.jobNumber) break;
      if (!loaded.has(other)) take(other, await changesOf(other));
      earliest += 1;
    }
    take(chunk, changes);
  }
  return [...loaded];
}

function replaces({ status, before }: LedgerRow, held: string | undefined): boolean {
  if (status === 'created' || held === undefined) return status === 'created' && held === undefined;
  return held === PRUNED || before === undefined || digestOf(before) === held;
}

function keyOf({ format, id }: LedgerRow): string {
  return digestOf(`${format} ${id}`);
}

function digestOf(text: string | undefined): string {
  return text === undefined ? PRUNED : hash('md5', text, 'base64');
}
