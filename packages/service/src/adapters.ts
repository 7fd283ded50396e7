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

/** How long to wait for a server. A service waits without end. A command gives up, because a person is waiting for it. */
export const PATIENCE_MS = { service: Number.POSITIVE_INFINITY, command: 30_000 } as const;

interface Closable {
  close(): Promise<void>;
}

/** Takes an adapter that is being opened, and sees to it that it is closed. */
export type Keep = <Adapter extends Closable | undefined>(opening: Promise<Adapter>) => Promise<Adapter>;

/** Runs the work, and then closes the adapters that it kept, last first, however it ended. */
export async function withAdapters<T>(work: (keep: Keep) => Promise<T>): Promise<T> {
  const kept: (Closable | undefined)[] = [];
  try {
    return await work(async (opening) => {
      const adapter = await opening;
      kept.unshift(adapter);
      return adapter;
    });
  } finally {
    // Every write was durable when it returned, so an error in closing would only hide the one that matters.
    for (const adapter of kept) await adapter?.close().catch(() => {});
  }
}
