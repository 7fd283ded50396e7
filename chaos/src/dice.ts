import { seededRandom } from '@accession/testing/standalone';

export interface Dice {
  /** From 0 up to, but not including, the limit. */
  below(limit: number): number;
  oneOf<T>(choices: readonly T[]): T;
}

/** Each purpose has its own draws, so that a fault which comes too late to hit changes no later choice. */
export function diceFor(seed: number, purpose: string): Dice {
  const below = seededRandom(`${purpose} ${seed}`);
  return { below, oneOf: <T>(choices: readonly T[]): T => choices[below(choices.length)] as T };
}
