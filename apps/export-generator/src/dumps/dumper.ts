import type { Draft } from '../publishing/export-folder.ts';

/** One way to make dumps: of the whole catalogue, or as configured. */
export interface Dumper {
  /** A mark that stays the same for as long as the dumps would, or `null` where there can be none. */
  revision(): Promise<string | null>;
  /** Throws unless the dumps are complete. */
  write(draft: Draft, signal: AbortSignal): Promise<void>;
}
