import { dataFolder } from '@accession/disk';
import { Lease } from '@accession/jobs';
import { lastSend, type SendResult, sendingLease } from '@accession/outgoing';
import { pause } from '@accession/service';
import type { Destination } from './destination-file.ts';
import { readProgress } from './progress.ts';
import { emptyResult } from './result.ts';
import { NewestChanges } from './sending/newest-changes.ts';
import { storedNotes } from './sending/notes.ts';
import { Planner } from './sending/planner.ts';
import { type Adapters, Sending, type SendOptions } from './sending/sending.ts';
import type { SendSettings } from './settings.ts';

export interface SendToOptions extends SendOptions {
  /** How long to wait while another process sends to it. By default, until that has ended. */
  readonly patienceMs?: number;
}

const POLL_MS = 100;
const SILENT_WAIT_MS = 3000;

/** Whether the destination gets each job's changes without being named in a command. */
export async function isFollowing({ jobs }: Adapters, destination: Destination): Promise<boolean> {
  return !destination.isPaused && (await readProgress(jobs, destination)).isStarted;
}

/** How many records have changed since they were last sent, or have never been. */
export async function countUnsent(
  adapters: Adapters,
  { ACCESSION_DATA }: SendSettings,
  destination: Destination,
  signal: AbortSignal,
): Promise<number> {
  const progress = await readProgress(adapters.jobs, destination);
  const { scratch } = dataFolder(ACCESSION_DATA);
  const newest = await NewestChanges.read(adapters.jobs, scratch, destination, progress, signal);
  const preferNotes = progress.hasUsedPrefer
    ? storedNotes(adapters.jobs.receipts, destination.key, undefined)
    : undefined;
  return new Planner(adapters, destination, newest, preferNotes, signal).countUnsent().finally(() => newest.close());
}

/** Brings a destination up to date, under its lease. Unless this is a trial, it follows every job from now on. */
export async function sendTo(
  adapters: Adapters,
  settings: SendSettings,
  destination: Destination,
  options: SendToOptions,
): Promise<SendResult> {
  const { ACCESSION_DATA: data, OUTBOX_DIR: outbox, LEASE_SECONDS } = settings;
  const lease = options.dryRun ? undefined : await waitForLease(adapters, LEASE_SECONDS, destination, options);
  if (!lease && !options.dryRun) {
    const behind = await countUnsent(adapters, settings, destination, options.signal);
    return { ...emptyResult(destination), behind, error: 'another process is sending to it' };
  }
  try {
    const known = await readProgress(adapters.jobs, destination);
    const progress = { ...known, isStarted: known.isStarted || options.limit === undefined };
    const result = await new Sending(adapters, destination, { lease, progress, data, outbox }, options).run();
    if (!lease) return result;
    await noteSend(adapters, destination, result);
    await adapters.onSent?.(result);
    return result;
  } finally {
    await lease?.release();
  }
}

async function noteSend(
  { jobs }: Adapters,
  { key }: Destination,
  { stored, error, needsConsent }: SendResult,
): Promise<void> {
  const last = lastSend(jobs, key);
  const storedAt = stored > 0 ? new Date().toISOString() : (await last.get())?.storedAt;
  await last.set({ storedAt, error, needsConsent });
}

async function waitForLease(
  { jobs, log }: Adapters,
  seconds: number,
  { name, key }: Destination,
  { signal, patienceMs = Number.POSITIVE_INFINITY, isAutomatic }: SendToOptions,
): Promise<Lease | undefined> {
  for (let waited = 0; waited <= patienceMs; waited += POLL_MS) {
    signal.throwIfAborted();
    const lease = await Lease.take(jobs.leases, sendingLease(key), seconds);
    if (lease) return lease;
    if (waited === SILENT_WAIT_MS && !isAutomatic) log.warn(`waiting for another process, which is sending to ${name}`);
    await pause(POLL_MS, signal);
  }
  return undefined;
}
