import type { Logger } from '@accession/logger';
import type { Monitor } from './monitoring/monitor.ts';

/** What every adapter is opened with, beside its settings. */
export interface Opening {
  readonly log: Logger;
  /** Ends a wait for a server. */
  readonly signal: AbortSignal;
  /** How long to wait for a server that is starting, or has gone away. */
  readonly patienceMs: number;
  readonly monitor?: Monitor;
}

/** Has `/health` say that the service waits for this server: until the adapter is open, and whenever the probe fails. */
export function watched<Adapter>(
  { monitor }: Opening,
  server: string,
  adapter: Promise<Adapter>,
  probe?: (adapter: Adapter) => Promise<unknown>,
): Promise<Adapter> {
  monitor?.watch(server, () => adapter.then(probe));
  return adapter;
}

/** A service outwaits its servers. A command that a person waits for gives up. */
export const PATIENCE_MS = { service: Number.POSITIVE_INFINITY, command: 30_000 } as const;
