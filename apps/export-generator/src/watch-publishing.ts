import type { Logger } from '@accession/logger';
import { type Publishing, type PublishingSettings, readPublishing } from '@accession/publishing';
import { messageOf, pause } from '@accession/service';

/** It is read again and again, since a mounted folder may report no changes. */
const POLL_MS = 500;

/** Calls `onChange` whenever `publish.yaml` has changed and is right, until the signal fires. It logs a wrong file once. */
export async function watchPublishing(
  settings: PublishingSettings,
  { log, signal }: { readonly log: Logger; readonly signal: AbortSignal },
  onChange: () => void,
): Promise<void> {
  const report = (fault: string): void => log.error(`no dumps are written or removed until this is right: ${fault}`);
  const first = await readingOf(settings);
  if (typeof first === 'string') report(first);
  for await (const reading of changesSince(first, settings, signal)) {
    if (typeof reading === 'string') report(reading);
    else onChange();
  }
}

export async function hasWrongPublishFile(settings: PublishingSettings): Promise<boolean> {
  return typeof (await readingOf(settings)) === 'string';
}

/** Does the work with a signal that also fires once `publish.yaml` has changed. Gives `undefined` if that stopped it. */
export async function unlessPublishingChanges<T>(
  publishing: Publishing,
  settings: PublishingSettings,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T | undefined> {
  const over = new AbortController();
  const stop = AbortSignal.any([signal, over.signal]);
  const watching = changesSince(publishing, settings, stop)
    .next()
    .then(() => over.abort());
  try {
    return await work(stop);
  } catch (error) {
    if (signal.aborted || !over.signal.aborted) throw error;
    return undefined;
  } finally {
    over.abort();
    await watching;
  }
}

/** What the file says, or what is wrong with it. */
type Reading = Publishing | string;

function readingOf(settings: PublishingSettings): Promise<Reading> {
  return readPublishing(settings).catch(messageOf);
}

/** A change counts when it is read twice, since an editor may empty or remove the file while it saves. */
async function* changesSince(
  first: Reading,
  settings: PublishingSettings,
  signal: AbortSignal,
): AsyncGenerator<Reading> {
  for (let known = JSON.stringify(first), previous = known; ; ) {
    await pause(POLL_MS, signal);
    if (signal.aborted) return;
    const reading = await readingOf(settings);
    const text = JSON.stringify(reading);
    if (text === previous && text !== known) {
      known = text;
      yield reading;
    }
    previous = text;
  }
}
