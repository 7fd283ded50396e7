import { Lease } from '@accession/jobs';
import { destinationReports, FORWARDER_LEASE } from '@accession/outgoing';
import { messageOf, pause } from '@accession/service';
import type { Destination } from '../destination-file.ts';
import { destinationNames, readDestination } from '../destinations.ts';
import type { Adapters } from '../sending/sending.ts';
import type { SendSettings } from '../settings.ts';
import { Reporter, type WrongFile } from './reporter.ts';
import { RequestedSends } from './requested-sends.ts';

const LOOK_MS = 500;

/** Runs until the signal fires. Of several forwarders, only the one with the lease does this work. */
export async function answerDashboard(adapters: Adapters, settings: SendSettings, signal: AbortSignal): Promise<void> {
  const { jobs } = adapters;
  const hasWork = async (): Promise<boolean> =>
    (await destinationNames(settings.ACCESSION_DATA)).length > 0 || !!(await destinationReports(jobs).get())?.length;
  for (; !signal.aborted; await pause(LOOK_MS, signal)) {
    const lease = (await hasWork()) && (await Lease.take(jobs.leases, FORWARDER_LEASE, settings.LEASE_SECONDS));
    if (!lease) continue;
    const reporter = new Reporter(adapters, settings, signal);
    const sends = new RequestedSends(adapters, settings, signal, (key) => reporter.forgetCount(key));
    try {
      for (; !signal.aborted; await pause(LOOK_MS, signal)) {
        await lease.keepFresh();
        const files = await readFiles(settings.ACCESSION_DATA);
        await sends.update(files.filter((file) => 'key' in file));
        await reporter.report(files);
      }
    } finally {
      await sends.close();
      await lease.release();
    }
  }
}

async function readFiles(data: string): Promise<(Destination | WrongFile)[]> {
  const files: (Destination | WrongFile)[] = [];
  for (const name of await destinationNames(data)) {
    files.push(await readDestination(data, name).catch((error) => ({ name, fault: messageOf(error) })));
  }
  return files;
}
