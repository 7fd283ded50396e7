import { type TraceStep, trace } from '@accession/history';
import { isChange, type JobStore } from '@accession/jobs';
import { type NamedJob, withName } from './jobs.ts';

export interface Step extends TraceStep {
  readonly job: NamedJob | undefined;
}

export interface LatestSteps {
  /** Newest first. */
  readonly steps: readonly Step[];
  /** How many older ones are left out. */
  readonly earlier: number;
}

const MOST_STEPS = 200;

/** One outcome, or the last of several in a row that were skipped for the same reason. */
export interface HistoryLine extends Step {
  readonly times: number;
  readonly since: string;
}

/** The history of one record of one source. */
export interface RecordHistory {
  readonly source: string;
  readonly id: string;
  /** Newest first. */
  readonly lines: HistoryLine[];
  /** How many older outcomes are left out. */
  earlier: number;
  lastChange?: Step;
}

/** For the JSON API: the outcomes of all records that have this id, 001 or IRI, in one list. */
export async function latestStepsOf(jobs: JobStore, record: string): Promise<LatestSteps> {
  const steps: Step[] = [];
  let all = 0;
  for await (const step of record.includes('\0') ? [] : trace(jobs, record)) {
    all += 1;
    if (steps.unshift({ ...step, job: step.job && (await withName(jobs, step.job)) }) > MOST_STEPS) steps.pop();
  }
  return { steps, earlier: all - steps.length };
}

/**
 * The history of each record that has this id, 001 or IRI. With a source, only that source's record with exactly this
 * id.
 */
export async function historiesOf(jobs: JobStore, record: string, onlySource?: string): Promise<RecordHistory[]> {
  const histories = new Map<string, RecordHistory>();
  for await (const traced of record.includes('\0') ? [] : trace(jobs, record)) {
    const [source, id] = [traced.source, traced.row.id ?? ''];
    if (onlySource !== undefined && (source !== onlySource || id !== record)) continue;
    const key = JSON.stringify([source, id]);
    const history = histories.get(key) ?? { source, id, lines: [], earlier: 0 };
    histories.set(key, history);
    addStep(history, { ...traced, job: traced.job && (await withName(jobs, traced.job)) });
  }
  return [...histories.values()];
}

function addStep(history: RecordHistory, step: Step): void {
  const { lines } = history;
  const [last] = lines;
  if (isChange(step.row.status)) history.lastChange = step;
  if (last?.row.status === 'skipped' && step.row.status === 'skipped' && last.row.reason === step.row.reason) {
    lines[0] = { ...step, times: last.times + 1, since: last.since };
  } else if (lines.unshift({ ...step, times: 1, since: step.committedAt }) > MOST_STEPS) {
    history.earlier += lines.pop()?.times ?? 0;
  }
}
