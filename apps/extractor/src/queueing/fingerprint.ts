import { createHash } from 'node:crypto';
import { createReadStream, type Stats } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { BadDelivery } from '@accession/archives';

export interface Fingerprint {
  readonly sha256: string;
  readonly size: number;
  /** Whether the file is still the one that was hashed. */
  holds(): Promise<boolean>;
}

/** Of several files, their names count too, since relative IRIs depend on them. */
export async function fingerprintOfAll(paths: readonly string[], signal: AbortSignal): Promise<Fingerprint> {
  const each: Fingerprint[] = [];
  for (const path of paths) each.push(await fingerprintOf(path, signal));
  if (each[0] && each.length === 1) return each[0];
  const named = paths.map((path, index) => [basename(path), each[index]?.sha256]);
  return {
    sha256: createHash('sha256').update(JSON.stringify(named)).digest('hex'),
    size: each.reduce((sum, { size }) => sum + size, 0),
    holds: async () => (await Promise.all(each.map((one) => one.holds()))).every(Boolean),
  };
}

export async function fingerprintOf(path: string, signal: AbortSignal): Promise<Fingerprint> {
  const before = await stat(path);
  const hash = createHash('sha256');
  for await (const piece of createReadStream(path, { signal, highWaterMark: 1 << 20 })) hash.update(piece);
  return {
    sha256: hash.digest('hex'),
    size: before.size,
    async holds() {
      const now = await stat(path).catch(() => undefined);
      return now !== undefined && versionOf(now) === versionOf(before);
    },
  };
}

/** Differs once a file has been written to. */
export function versionOf({ size, mtimeMs }: Stats): string {
  return `${size} ${mtimeMs}`;
}

export function changedWhileRead(path: string): BadDelivery {
  return new BadDelivery(`${basename(path)} changed while it was being read: deliver it again once it is whole`);
}
