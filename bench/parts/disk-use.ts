import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { reportRatio } from './measure.ts';

/** The space on disk, which for small files is far more than their length. */
export function megabytesIn(folder: string): number {
  return (Number.parseInt(execFileSync('du', ['-sk', folder], { encoding: 'utf8' }), 10) * 1024) / 1e6;
}

/** What a data folder takes besides its dumps, beside the file that was loaded into it. */
export function reportDiskUse(data: string, input: string): void {
  const parts = ['state', 'archive', 'query'].map((name) => `${name}/ ${megabytesIn(join(data, name)).toFixed(0)} MB`);
  const used = megabytesIn(data) - megabytesIn(join(data, 'exports'));
  console.log(`its data folder, dumps aside: ${used.toFixed(0)} MB (${parts.join(', ')})`);
  reportRatio("its size to the input's", (used * 1e6) / statSync(input).size);
}
