import { DAY_VIEW, type Neighbours, sourceView, type View } from '@accession/query-api';
import type { Day } from '../days.ts';
import type { DayIndex } from './day-index.ts';

export type FindNeighbours = (day: Day, view: View) => Neighbours;

/** The index knows the days and their sources, and so the neighbours of those views. `coming` days are about to be added. */
export function neighboursIn(index: DayIndex, coming: readonly Day[] = []): FindNeighbours {
  const daysOf = new Map<View, Day[]>();
  for (const day of [...new Set([...index.days, ...coming])].sort()) {
    for (const view of chainedViews(index, day)) {
      const days = daysOf.get(view) ?? [];
      daysOf.set(view, days);
      days.push(day);
    }
  }
  return (day, view) => {
    const days = daysOf.get(view) ?? [];
    const at = countBefore(days, day);
    return { previous: days[at - 1], next: days[days[at] === day ? at + 1 : at] };
  };
}

/** The day's views that link to their neighbours. */
export function chainedViews(index: DayIndex, day: Day): View[] {
  return [DAY_VIEW, ...[...(index.get(day)?.sources.keys() ?? [])].sort().map(sourceView)];
}

function countBefore(sorted: readonly Day[], day: Day): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? day) < day) low = middle + 1;
    else high = middle;
  }
  return low;
}
