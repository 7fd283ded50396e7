import { createHash } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { BadDelivery, entriesOf } from '@accession/archives';
import { changedWhileRead, fingerprintOf } from '../queueing/fingerprint.ts';
import type { RawSettings } from './settings.ts';

/** One sending of one delivery, which may span several runs. It is the bookmark of raw mode. */
export interface Harvest {
  /** The same for the same bytes, chosen the same way, and sent to the same queue. */
  readonly key: string;
  readonly startedAt: number;
  /** When the file was last written or renamed. */
  readonly changedAt: number;
  readonly entries: number;
  /** These three cover the first entries, up to the last that the broker has confirmed. */
  readonly sent: number;
  readonly ignored: number;
  readonly rejected: number;
}

export function entriesDone({ sent, ignored, rejected }: Harvest): number {
  return sent + ignored + rejected;
}

/** The earlier harvest if it is to be resumed. Otherwise a new one, once the whole archive has proved sound. */
export async function harvestOf(
  path: string,
  earlier: Harvest | undefined,
  settings: RawSettings,
  signal: AbortSignal,
): Promise<Harvest> {
  const startedAt = Date.now();
  const changedAt = (await stat(path)).ctimeMs;
  const fingerprint = await fingerprintOf(path, signal);
  const facts = [fingerprint.sha256, settings.JMS_QUEUE_DEST, settings.GREP];
  const key = createHash('sha256').update(JSON.stringify(facts)).digest('hex');
  // A finished harvest only waits for its file to be renamed. If the file has been renamed back, it is to be sent again.
  if (earlier?.key === key && (entriesDone(earlier) < earlier.entries || earlier.changedAt === changedAt)) {
    return earlier;
  }

  const entries = await countEntries(path, settings, signal);
  if (!(await fingerprint.holds())) throw changedWhileRead(path);
  return { key, startedAt, changedAt, entries, sent: 0, ignored: 0, rejected: 0 };
}

/** A message cannot be taken back, so this first pass checks every checksum and limit. */
async function countEntries(path: string, settings: RawSettings, signal: AbortSignal): Promise<number> {
  let count = 0;
  for await (const entry of entriesOf(path, { settings, openNested: false, signal })) {
    if (entry.path.length === 0) {
      throw new BadDelivery(`${basename(path)} is not an archive: raw mode takes archives and compressed files`);
    }
    count++;
  }
  if (count === 0) throw new BadDelivery(`${basename(path)} is an archive with no file in it`);
  return count;
}
