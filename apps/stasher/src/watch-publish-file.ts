import { stat } from 'node:fs/promises';
import { publishFilePath } from '@accession/publishing';
import { pause } from '@accession/service';

const POLL_MS = 1000;

/**
 * Calls back at once, and then whenever `publish.yaml` has changed, until the signal fires. A change counts only
 * when two looks in a row agree, since an editor may take the file away for a moment while it saves.
 */
export async function watchPublishFile(
  data: string,
  signal: AbortSignal,
  onChange: () => Promise<void> | void,
): Promise<void> {
  const look = (): Promise<string> =>
    stat(publishFilePath(data)).then(
      ({ ino, size, ctimeMs }) => `${ino} ${size} ${ctimeMs}`,
      ({ code }: NodeJS.ErrnoException) => String(code),
    );
  let reported: string | undefined;
  for (let last = await look(), now = last; !signal.aborted; [last, now] = [now, await look()]) {
    if (now === last && now !== reported) {
      reported = now;
      await onChange();
    }
    await pause(POLL_MS, signal);
  }
}
