/*
 * Format 1 knew the order of its chunks only by the importers' clocks. Where those put a later job before an earlier one,
 * either it did go ahead or a clock was wrong. Its texts tell which: it went ahead if it replaced what was held until then.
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
