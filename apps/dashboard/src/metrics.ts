import { type JobStore, outstanding } from '@accession/jobs';
import { gauge, type Monitor } from '@accession/service';

/** The dashboard tells of the backlog, since it can do so also while no importer runs. */
export function measureBacklog(monitor: Monitor, jobs: JobStore): void {
  monitor.add(
    gauge('accession_jobs_unfinished', 'Jobs that have not ended.', async () => {
      return (await jobs.list({ unfinished: true })).length;
    }),
    gauge('accession_records_outstanding', 'Records of those jobs that have no outcome yet.', async () => {
      return (await jobs.list({ unfinished: true })).reduce((sum, job) => sum + (outstanding(job) ?? 0), 0);
    }),
  );
}
