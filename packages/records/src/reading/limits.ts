import { formatBytes } from '@accession/config';

export const DEFAULT_RECORD_BYTES = 15 * 1024 * 1024;

export function sizeLimit(maxRecordBytes: number): string {
  return `MAX_RECORD_BYTES (${formatBytes(maxRecordBytes)})`;
}

/** A subfield, triple or JSON value takes hundreds of bytes of memory, however few it has in the file. */
export function mostParts(maxRecordBytes: number): number {
  return Math.max(Math.floor(maxRecordBytes / 128), 100_000);
}

/** Like `more than 122,880 triples, the most that MAX_RECORD_BYTES (15 MiB) allows`. */
export function tooMany(parts: string, maxRecordBytes: number): string {
  const most = mostParts(maxRecordBytes).toLocaleString('en');
  return `more than ${most} ${parts}, the most that ${sizeLimit(maxRecordBytes)} allows`;
}
