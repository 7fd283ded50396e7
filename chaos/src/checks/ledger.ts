import { type Job, nameOf, type Outcome } from '@accession/jobs';
import { collect } from '@accession/testing/standalone';
import type { ExpectedJob } from '../input/model.ts';
import { BROKEN_ENTRY } from '../input/pack.ts';
import type { Scene } from '../scene.ts';
import { withJobStore } from '../stores/ledger.ts';
import { compare } from './compare.ts';

export type LedgerJob = Job & {
  readonly outcomes: readonly Outcome[];
  /** When its last change was committed. `modifiedAt` cannot tell that, since `prune` moves it. */
  readonly loadedMs: number;
};

export function readLedger(scene: Scene): Promise<LedgerJob[]> {
  return withJobStore(scene, async (jobs) =>
    Promise.all(
      (await jobs.list()).map(async (job) => ({
        ...job,
        outcomes: await collect(jobs.ledger.outcomes(job.id)),
        loadedMs: Math.max(
          ...(await collect(jobs.feed.ofJob(job.id))).map(({ committedAt }) => Date.parse(committedAt)),
        ),
      })),
    ),
  );
}

export function jobFor(ledger: readonly LedgerJob[], { delivery }: ExpectedJob): LedgerJob | undefined {
  return ledger.find((job) => nameOf(job) === delivery.name);
}

export function whereOf({ format, id, position: { entry, number } }: Outcome): string {
  if (entry === BROKEN_ENTRY) return entry;
  return format === 'rdf' ? `${id}` : `${entry} ${number}`;
}

/** Each delivery has one finished job, each record one outcome and the right one, and the counts add up to those. */
export function checkLedger({ expected }: Scene, ledger: readonly LedgerJob[]): string[] {
  const problems = compare(
    'the list of jobs',
    ledger.map((job) => `${job.source} ${nameOf(job)} ${job.state}`),
    expected.map(({ delivery }) => `${delivery.source} ${delivery.name} DONE`),
  );
  for (const model of expected) {
    const job = jobFor(ledger, model);
    if (!job) continue;
    const counted = Object.entries(job.counts).flatMap(([status, count]) => Array<string>(count).fill(status));
    problems.push(
      ...compare(
        `the ledger of ${nameOf(job)}`,
        job.outcomes.map((outcome) => `${whereOf(outcome)} ${outcome.status} ${outcome.id ?? ''}`),
        model.outcomes.map(({ where, status, id = '' }) => `${where} ${status} ${id}`),
      ),
      ...compare(
        `the count of ${nameOf(job)}`,
        counted,
        model.outcomes.flatMap(({ status }) => ['read', status]),
      ),
    );
  }
  return problems;
}
