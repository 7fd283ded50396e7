import { trace } from '@accession/history';
import { isChange, type JobStore } from '@accession/jobs';
import { named } from './jobs.ts';
import { MOST_STEPS, type Step } from './records.ts';

/** One outcome, or the last of several in a row that were skipped for the same reason. */
export interface Stretch extends Step {
  readonly times: number;
  readonly since: string;
}

/** The history of one record of one source. */
export interface Life {
  readonly source: string;
  readonly id: string;
  /** Newest first. */
  readonly stretches: Stretch[];
  /** How many older outcomes are left out. */
  earlier: number;
  lastChange?: Step;
}

/** Of each record that has this id, 001 or IRI. With a source, only of its record with exactly this id. */
export async function livesOf(jobs: JobStore, record: string, onlySource?: string): Promise<Life[]> {
  const lives = new Map<string, Life>();
  for await (const traced of record.includes('\0') ? [] : trace(jobs, record)) {
    const [source, id] = [traced.source, traced.row.id ?? ''];
    if (onlySource !== undefined && (source !== onlySource || id !== record)) continue;
    const key = JSON.stringify([source, id]);
    const life = lives.get(key) ?? { source, id, stretches: [], earlier: 0 };
    lives.set(key, life);
    addTo(life, { ...traced, job: traced.job && (await named(jobs, traced.job)) });
  }
  return [...lives.values()];
}

function addTo(life: Life, step: Step): void {
  const { stretches } = life;
  const [last] = stretches;
  if (isChange(step.row.status)) life.lastChange = step;
  if (last?.row.status === 'skipped' && step.row.status === 'skipped' && last.row.reason === step.row.reason) {
    stretches[0] = { ...step, times: last.times + 1, since: last.since };
  } else if (stretches.unshift({ ...step, times: 1, since: step.committedAt }) > MOST_STEPS) {
    life.earlier += stretches.pop()?.times ?? 0;
  }
}
