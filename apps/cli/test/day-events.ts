import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';

/** The events of every day in a data folder's query API, whether the day is plain or packed. */
export function eventsIn(data) {
  const days = join(data, 'query', 'collected');
  return readdirSync(days)
    .sort()
    .flatMap((day) => {
      const [plain, pack] = ['events.json', 'events.pack'].map((name) => join(days, day, name));
      return existsSync(plain) ? JSON.parse(readFileSync(plain, 'utf8')).events : eventsOfPack(readFileSync(pack));
    });
}

// packages/query-api/src/pack.ts describes the layout.
function eventsOfPack(pack) {
  const { blocks } = JSON.parse(pack.subarray(-4 - pack.readUInt32BE(pack.length - 4), -4));
  let end = pack.indexOf('\n') + 1;
  return blocks.flatMap(({ compressedBytes }) => {
    end += compressedBytes;
    return JSON.parse(`[${brotliDecompressSync(pack.subarray(end - compressedBytes, end))}]`);
  });
}
