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
