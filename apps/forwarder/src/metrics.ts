import type { JobStore } from '@accession/jobs';
import { labelledGauge, type Metric, type Monitor } from '@accession/service';
import type { Destination } from './destination-file.ts';
import { destinationNames, readDestination } from './destinations.ts';
import { readProgress } from './progress.ts';

/** The metrics come from the job store, so they are right after a restart, and whichever process has sent. */
export function measureDestinations(monitor: Monitor, jobs: JobStore, data: string): void {
  const forEach = (name: string, help: string, read: (destination: Destination) => Promise<number>): Metric =>
    labelledGauge(`accession_destination_${name}`, help, 'destination', async () => {
      const values: [string, number][] = [];
      for (const one of await destinationNames(data)) {
        const destination = await readDestination(data, one).catch(() => undefined);
        if (destination) values.push([one, await read(destination)]);
      }
      return values;
    });
  monitor.add(
    forEach('behind', 'Changes in the feed that the destination has not got to yet.', async (destination) => {
      const { position } = await readProgress(jobs, destination);
      return (await jobs.feed.head()) - position;
    }),
    forEach('rejected', 'Records whose last change it rejected.', ({ key }) => jobs.receipts.count(key, 'rejected')),
    forEach('unknown', 'Records whose last change has had no answer.', ({ key }) =>
      jobs.receipts.count(key, 'unknown'),
    ),
  );
}
