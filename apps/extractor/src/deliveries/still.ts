import { stat } from 'node:fs/promises';
import { type ArchiveSettings, BadDelivery, entriesOf } from '@accession/archives';

const STILL_MS = 60_000;

/**
 * Whether it has no end mark and was written to in the last minute. An archive shows when it is cut short. A bare file
 * or a `.Z` does not, and as a complete delivery it would delete the records that have yet to come.
 */
export async function mayStillGrow(path: string, settings: ArchiveSettings, signal: AbortSignal): Promise<boolean> {
  if (Math.abs(Date.now() - (await stat(path)).mtimeMs) >= STILL_MS) return false;
  try {
    for await (const entry of entriesOf(path, { settings, openNested: false, signal })) return !entry.hasEndMark;
  } catch (error) {
    if (!(error instanceof BadDelivery)) throw error;
  }
  return false;
}
