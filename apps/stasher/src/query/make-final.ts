import { partialMark } from '@accession/query-api';
import type { DayHeads } from '../heads.ts';
import type { Stash } from '../stash.ts';
import type { Recipe } from './recipe.ts';

/**
 * Makes final a day that has gained nothing since it was published, by taking `partial` out of its marker.
 * That is far quicker than building the day again. Gives false, and does nothing, for any other day.
 */
export async function makeFinal(stash: Stash, recipe: Recipe, heads: DayHeads): Promise<boolean> {
  const { key, digest } = heads.published ?? {};
  if (!heads.gainedNothing || !key || !digest?.startsWith(recipe.textDigest)) return false;

  await stash.checkLease();
  await stash.query.write(key, without(partialMark(digest), stash.query.read(key)));
  return true;
}

/** The mark stands within the first piece. */
async function* without(mark: string, pieces: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  let isFirst = true;
  for await (const piece of pieces) {
    yield isFirst ? Buffer.from(Buffer.from(piece).toString('latin1').replace(mark, ''), 'latin1') : piece;
    isFirst = false;
  }
}
