import type { JobStore } from './store.ts';

/** How the exports of one `EXPORT_FILE_BASE` have gone. */
export interface LastExport {
  readonly base: string;
  /** The feed's head when the dumps were last known to be up to date. */
  readonly position?: number | undefined;
  /** Set if the last export failed. */
  readonly failure?: { readonly at: string; readonly reason: string };
}

const PREFIX = 'last export ';

export function lastExports({ facts }: JobStore): Promise<LastExport[]> {
  return facts.list<LastExport>(PREFIX);
}

export async function noteExported({ facts, feed }: JobStore, base: string): Promise<void> {
  await facts.set(PREFIX + base, { base, position: await feed.head() } satisfies LastExport);
}

export async function noteExportFailed({ facts }: JobStore, base: string, reason: string): Promise<void> {
  const failure = { at: new Date().toISOString(), reason };
  const last = await facts.get<LastExport>(PREFIX + base);
  await facts.set(PREFIX + base, { ...last, base, failure } satisfies LastExport);
}
