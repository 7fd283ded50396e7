import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';

export interface Fingerprint {
  readonly sha256: string;
  readonly size: number;
  /** Whether the file is still the one that was hashed. */
  holds(): Promise<boolean>;
}

export async function fingerprintOf(path: string, signal: AbortSignal): Promise<Fingerprint> {
  const { size, mtimeMs } = await stat(path);
  const hash = createHash('sha256');
  for await (const piece of createReadStream(path, { signal, highWaterMark: 1 << 20 })) hash.update(piece);
  return {
    sha256: hash.digest('hex'),
    size,
    async holds() {
      const now = await stat(path).catch(() => undefined);
      return now?.size === size && now.mtimeMs === mtimeMs;
    },
  };
}
