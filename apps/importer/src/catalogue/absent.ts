import type { Catalogue } from '@accession/catalogue';
import { type Database, openScratchDatabase } from '@accession/disk';
import { type Job, type JobStore, outstanding } from '@accession/jobs';
import type { RecordKey } from '@accession/records';
import type { Reversal } from '../incoming.ts';
import { JobFailed } from '../target.ts';

interface Stores {
  readonly jobs: JobStore;
  readonly catalogue: Catalogue;
  readonly scratch: string;
}

const MOST_THAT_MAY_GO = 1 / 5;

/** The deletions that a complete delivery still owes, once all its records have their outcomes. */
export async function* absentFrom(stores: Stores, job: Job): AsyncIterable<Reversal> {
  if (outstanding(job) !== 0) return;
  // Outcomes beyond the total are deletions, so the guards were passed before a crash.
  const guarded = !job.force && job.counts.read === job.total;
  if (guarded && job.counts.rejected > 0) {
    throw refusal(`${job.counts.rejected} of its records were rejected, and might be taken for absent`);
  }

  const present = await openScratchDatabase(
    stores.scratch,
    'CREATE TABLE keys (key TEXT PRIMARY KEY) WITHOUT ROWID; BEGIN',
  );
  try {
    await addPresent(present, stores.jobs, job);
    const isAbsent = (key: RecordKey): boolean => !present.get('SELECT 1 FROM keys WHERE key = ?', textOf(key));
    const held = (): ReturnType<Catalogue['records']> => stores.catalogue.records({ source: job.source });

    if (guarded) {
      let [absent, before] = [0, job.dryRun ? 0 : job.counts.deleted - job.counts.created];
      for await (const record of held()) [absent, before] = [absent + Number(isAbsent(record)), before + 1];
      if (absent > before * MOST_THAT_MAY_GO) {
        throw refusal(`${absent} of the source's ${before} records are absent from it, which is more than a fifth`);
      }
      if (absent === 0) return;
    }

    let sequence = job.counts.read;
    for await (const { format, id, text } of held()) {
      if (!isAbsent({ format, id })) continue;
      sequence += 1;
      const position = { entry: null, number: sequence, absent: true } as const;
      yield { kind: 'reversal', sequence, position, key: { format, id }, from: text, to: null };
    }
  } finally {
    present.close();
  }
}

/** A prio job that came later may have gone ahead. Its records are newer than this delivery, and stay too. */
async function addPresent(present: Database, jobs: JobStore, job: Job): Promise<void> {
  const prio = await jobs.list({ source: job.source, target: job.target, priority: 'prio' });
  for (const { id: jobId } of [job, ...prio.filter((other) => other.createdAt > job.createdAt && !other.dryRun)]) {
    for await (const { format, id } of jobs.ledger.outcomes(jobId)) {
      if (format !== null && id !== null) present.run('INSERT OR IGNORE INTO keys VALUES (?)', textOf({ format, id }));
    }
  }
}

function refusal(reason: string): JobFailed {
  return new JobFailed({ status: 409, message: `--complete deleted nothing: ${reason}; --force deletes all the same` });
}

function textOf({ format, id }: RecordKey): string {
  return `${format} ${id}`;
}
