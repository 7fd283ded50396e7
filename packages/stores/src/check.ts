import type { Catalogue } from '@accession/catalogue';
import { counted, UsageError } from '@accession/config';
import { areAlike } from '@accession/decisions';
import { dataFolder } from '@accession/disk';
import { isFinished, isRequest, type JobStore, NO_COUNTS, STATUSES, shortId } from '@accession/jobs';
import { type Difference, Differences } from './differences.ts';
import type { Stores } from './out-of-step.ts';
import { type PairingSettings, requireCatalogue } from './pairing.ts';

/** What was looked at, and a sentence for each thing that is wrong with it. */
export interface Findings {
  readonly count: number;
  readonly problems: readonly string[];
}

const MOST_NAMED = 3;

/** Whether each finished job has an outcome for every record that it counts. */
export async function checkLedger(jobs: JobStore, signal: AbortSignal): Promise<Findings> {
  const finished = (await jobs.list()).filter((job) => isFinished(job) && !isRequest(job));
  const problems: string[] = [];
  for (const job of finished) {
    signal.throwIfAborted();
    const found = { ...NO_COUNTS };
    for await (const { status } of jobs.ledger.outcomes(job.id)) found[status] += 1;
    for (const status of STATUSES.filter((status) => found[status] !== job.counts[status])) {
      problems.push(
        `job ${shortId(job.id)} counts ${job.counts[status]} ${status}, but the ledger has ${found[status]}`,
      );
    }
  }
  return { count: finished.length, problems };
}

/** Whether the catalogue holds exactly the records that the ledger says. Jobs may go on loading meanwhile. */
export async function checkCatalogue(
  stores: Stores,
  settings: PairingSettings,
  signal: AbortSignal,
): Promise<Findings> {
  const problems: string[] = [];
  await requireCatalogue(stores, settings, signal).catch((error) => {
    if (!(error instanceof UsageError)) throw error;
    problems.push(error.message);
  });
  const advice = problems.length === 0 ? '; "accession rebuild" mends that' : '';
  const differences = await Differences.between(stores, {
    scratch: dataFolder(settings.ACCESSION_DATA).scratch,
    signal,
  });
  try {
    for (const [source, count] of differences.countsExceptLoading()) {
      let examples: readonly Difference[] = [];
      for await (examples of differences.batchesOf(source, { exceptLoading: true })) break;
      const named = examples.slice(0, MOST_NAMED).map(describe).join(', ') + (count > MOST_NAMED ? ', …' : '');
      problems.push(
        `catalogue and ledger disagree on ${counted(count, 'record')} of the source "${source}": ${named}${advice}`,
      );
    }
    for (const source of await sourcesLackingTriples(stores.catalogue)) {
      problems.push(`the graph of the source "${source}" lacks the triples of some of its records${advice}`);
    }
    return { count: differences.records, problems };
  } finally {
    differences.close();
  }
}

/** Two records of a source that one delivered record could mean, such as `1` and `(DLC)1`. Format 1 made such pairs. */
export async function recordsHeldTwice(catalogue: Catalogue): Promise<{ source: string; ids: string[] }[]> {
  const pairs = [];
  for await (const records of catalogue.groupsWithSameKey()) {
    const alike = records.filter((a) => records.some((b) => a !== b && areAlike(a, b)));
    if (alike[0]) pairs.push({ source: alike[0].source, ids: alike.map(({ id }) => id) });
  }
  return pairs;
}

/** It leaves out a source that is being written, whose triples and texts do not change together. */
async function sourcesLackingTriples(catalogue: Catalogue): Promise<string[]> {
  const lacking: string[] = [];
  for (const [source, mark] of (await catalogue.readMarks()).marks) {
    if (!mark.whole || !(await catalogue.lacksTriples(source))) continue;
    if ((await catalogue.readMarks()).marks.get(source)?.step === mark.step) lacking.push(source);
  }
  return lacking;
}

function describe({ id, held, expected }: Difference): string {
  return `${id} ${held === null ? 'is missing' : expected === null ? 'should not be there' : 'has another text'}`;
}
