import type { LedgerRow } from '@accession/jobs';
import { ScratchMaps } from '../scratch-maps.ts';

/** Keeps a job from overwriting what later jobs have done. It is valid for as long as the source's lease is held. */
export interface Overruling {
  /** Gives the planned row, or the row that takes its place because a later job has decided its record. */
  apply(row: LedgerRow): LedgerRow;
  close(): void;
}

/** `prepare` reads the later jobs into the maps, which stay open until the result is closed. */
export async function openOverruling(
  scratch: string,
  prepare: (maps: ScratchMaps) => Promise<Overruling['apply']>,
): Promise<Overruling> {
  const maps = await ScratchMaps.open(scratch);
  try {
    return { apply: await prepare(maps), close: () => maps.close() };
  } catch (error) {
    maps.close();
    throw error;
  }
}
