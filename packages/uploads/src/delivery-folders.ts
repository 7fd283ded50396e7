/* What uploaded and fetched deliveries share: each is a folder in the inbox, with small JSON files beside its bytes. */
import { readFile, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { partPathFor, unlessAbsent } from '@accession/disk';

export const UPLOAD_KEPT_DAYS = 7;
/** The extractor's answer, once it has taken the delivery. */
export const RECEIPT_FILE = 'receipt.json';

const DAY_MS = 24 * 60 * 60 * 1000;

export async function readJsonIfThere<T>(path: string): Promise<T | undefined> {
  const text = await readFile(path, 'utf8').catch(unlessAbsent);
  return text === undefined ? undefined : JSON.parse(text);
}

/** Removes a delivery's folder if the extractor took it more than `UPLOAD_KEPT_DAYS` ago. */
export async function removeIfOld(folder: string): Promise<void> {
  const receipt = await stat(join(folder, RECEIPT_FILE)).catch(() => undefined);
  if (!receipt || Date.now() - receipt.mtimeMs < UPLOAD_KEPT_DAYS * DAY_MS) return;
  // It is renamed first, since a folder that had lost only its receipt would look as if it were waiting.
  const part = partPathFor(dirname(folder));
  await rename(folder, part).catch(unlessAbsent);
  await rm(part, { recursive: true, force: true });
}
