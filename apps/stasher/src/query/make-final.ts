import type { DayHeads } from '../heads.ts';
import { dayViewKey } from '../keys.ts';
import type { Stash } from '../stash.ts';
import type { Recipe } from './recipe.ts';
import { partialMark } from './view-file.ts';

/**
 * Makes final a day that has gained nothing since it was published, by taking the mark out of its own view.
 * That is far quicker than sorting its events again. Tells whether the day was such a one.
 */
export async function settleDay(stash: Stash, recipe: Recipe, heads: DayHeads): Promise<boolean> {
  const digest = heads.published?.digest;
  if (!heads.gainedNothing || !digest?.startsWith(recipe.digest)) return false;

  const key = dayViewKey(heads.day);
  await stash.checkTurn();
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
