import { UsageError } from '@accession/config';

/** Refuses a store that a later release wrote, before anything in it is read or changed. */
export function checkFormatVersion(store: string, found: number, known: number): void {
  if (found <= known) return;
  throw new UsageError(
    `${store} has format version ${found}, and this release of Accession reads up to version ${known}: upgrade Accession`,
  );
}
