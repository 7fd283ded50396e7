import { Lease } from '@accession/jobs';
import { pause } from '@accession/service';
import type { Destination } from './destination-file.ts';
import { readProgress } from './progress.ts';
import type { SendResult } from './result.ts';
import { type Adapters, emptyResult, Sending, type SendOptions } from './sending/sending.ts';
import type { SendSettings } from './settings.ts';

export interface TurnOptions extends SendOptions {
  /** How long to wait while another process sends to it. By default, until that has ended. */
  readonly patienceMs?: number;
}

const POLL_MS = 100;
const SILENT_WAIT_MS = 3000;

/** Whether it gets each job's changes without being named. */
export async function isFollowing({ jobs }: Adapters, destination: Destination): Promise<boolean> {
  return !destination.isPaused && (await readProgress(jobs, destination)).isStarted;
}

/** Brings a destination up to date, under its lease. Unless this is a trial, it follows every job from now on. */
export async function sendTo(
  adapters: Adapters,
  { ACCESSION_DATA: data, LEASE_SECONDS }: SendSettings,
  destination: Destination,
  options: TurnOptions,
): Promise<SendResult> {
  const lease = options.dryRun ? undefined : await takeTurn(adapters, LEASE_SECONDS, destination, options);
  if (!lease && !options.dryRun) return { ...emptyResult(destination), error: 'another process is sending to it' };
  try {
    const known = await readProgress(adapters.jobs, destination);
    const progress = { ...known, isStarted: known.isStarted || options.limit === undefined };
    return await new Sending(adapters, destination, { lease, progress, data }, options).run();
  } finally {
    await lease?.release();
  }
}

async function takeTurn(
  { jobs, log }: Adapters,
  seconds: number,
  { name, key }: Destination,
  { signal, patienceMs = Number.POSITIVE_INFINITY, isAutomatic }: TurnOptions,
): Promise<Lease | undefined> {
  for (let waited = 0; waited <= patienceMs; waited += POLL_MS) {
    signal.throwIfAborted();
    const lease = await Lease.take(jobs.leases, `destination ${key}`, seconds);
    if (lease) return lease;
    if (waited === SILENT_WAIT_MS && !isAutomatic) log.warn(`waiting for another process, which is sending to ${name}`);
    await pause(POLL_MS, signal);
  }
  return undefined;
}
