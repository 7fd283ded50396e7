import type { Logger } from '@accession/logger';

/** What every adapter is opened with, beside its settings. */
export interface Opening {
  readonly log: Logger;
  /** Ends a wait for a server. */
  readonly signal: AbortSignal;
  /** How long to wait for a server that is starting, or has gone away. */
  readonly patienceMs: number;
}

/** A service outwaits its servers. A command that a person waits for gives up. */
export const PATIENCE_MS = { service: Number.POSITIVE_INFINITY, command: 30_000 } as const;
