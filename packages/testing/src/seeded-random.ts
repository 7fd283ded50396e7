import { createHash } from 'node:crypto';

/** Gives whole numbers from 0 up to, but not including, a limit: the same ones for the same seed. */
export function seededRandom(seed: number | string): (limit: number) => number {
  let draws = 0;
  return (limit) => createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() % limit;
}
