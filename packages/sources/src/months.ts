import { type Counts, type Job, NO_COUNTS, STATUSES } from '@accession/jobs';
import { csvLine } from '@accession/records';

export interface MonthTotal extends Counts {
  readonly source: string;
  /** Like `2026-03`, in UTC. */
  readonly month: string;
  readonly deliveries: number;
}

const COUNTS = ['read', ...STATUSES] as const;

/** What the jobs that began in each month did, by source and then by month. Dry runs did nothing. */
export function totalsByMonth(jobs: readonly Job[]): MonthTotal[] {
  const totals = new Map<string, { -readonly [Key in keyof MonthTotal]: MonthTotal[Key] }>();
  for (const { source, createdAt, origin, counts } of jobs.filter(({ dryRun }) => !dryRun)) {
    const month = createdAt.slice(0, 7);
    const total = totals.get(month + source) ?? { source, month, deliveries: 0, ...NO_COUNTS };
    totals.set(month + source, total);
    total.deliveries += Number(origin.kind === 'delivery');
    for (const name of COUNTS) total[name] += counts[name];
  }
  const { compare } = new Intl.Collator('en');
  return [...totals.values()].sort((a, b) => compare(a.source, b.source) || compare(a.month, b.month));
}

export function totalsAsCsv(totals: readonly MonthTotal[]): string {
  const columns = ['source', 'month', 'deliveries', ...COUNTS] as const;
  const rows = totals.map((total) => columns.map((name) => String(total[name])));
  return [columns, ...rows].map((cells) => csvLine(cells, true)).join('');
}
