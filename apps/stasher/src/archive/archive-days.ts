import type { StoredFile } from '@accession/storage';
import { type Day, isSettled } from '../days.ts';
import type { DayHeads } from '../heads.ts';
import { depositsKey, outdatedKey } from '../keys.ts';
import { DayNotFetched, type DepositSource } from '../sources/deposit-source.ts';
import type { Stash } from '../stash.ts';
import { Spool } from './spool.ts';

export interface ArchivedDay {
  readonly day: Day;
  readonly deposits: number;
  readonly partial: boolean;
}

export interface Archiving {
  /** The days as they now stand. */
  readonly heads: DayHeads[];
  readonly archived: ArchivedDay[];
  /** Why a day was left out. */
  readonly failures: string[];
}

/** Fetches each day that the archive lacks, or holds as partial, or that has gained deposits though it was final. */
export async function archiveDays(stash: Stash, source: DepositSource, days: readonly DayHeads[]): Promise<Archiving> {
  const result: Archiving = { heads: [...days], archived: [], failures: [] };
  // After a long pause there are hundreds of empty days, so those are written together.
  const emptyDays: StoredFile[] = [];

  for (const [index, { day, archived, published, isOutdated }] of days.entries()) {
    const wasFinal = archived?.partial === false;
    if (wasFinal && !source.gained?.has(day)) continue;
    stash.signal.throwIfAborted();
    const spool = await Spool.open(stash.scratch);
    try {
      await source.fetch(day, (deposit) => spool.add(deposit), stash);
      const { total } = spool;
      const partial = !isSettled(day, stash.now);
      const mayBeIncomplete = source.mayHaveLost(day, stash.now);
      const namesRecords = source.namesRecords === true && total > 0;
      const isSame = archived?.total === total && (!namesRecords || archived.namesRecords === true);
      if ((partial || wasFinal) && isSame) continue;
      if (wasFinal && archived.total !== total)
        stash.log.warn(`${day} was final, and is made again since it has gained changes: a clock was wrong`);
      if (mayBeIncomplete && total === 0 && !archived) continue;

      const file = { key: depositsKey(day), content: depositList(spool, { partial, mayBeIncomplete, namesRecords }) };
      const gainedNothing = source.isAppendOnly && total > 0 && isSame && published?.total === total;
      if (total === 0 && !published) emptyDays.push(file);
      else await replaceDay(stash, file, published && !gainedNothing ? outdatedKey(day) : undefined);
      const marker = gainedNothing
        ? { published, gainedNothing }
        : { published: undefined, withdrawn: published, isOutdated: isOutdated || published !== undefined };
      result.heads[index] = { day, archived: { total, partial, digest: undefined }, ...marker };
      result.archived.push({ day, deposits: total, partial });
    } catch (error) {
      if (!(error instanceof DayNotFetched)) throw error;
      result.failures.push(error.message);
      if (error.sourceIsDown) break;
    } finally {
      await spool.close();
    }
  }

  if (emptyDays.length > 0) {
    await stash.checkTurn();
    await stash.archive.writeAll(emptyDays);
  }
  return result;
}

async function replaceDay(stash: Stash, { key, content }: StoredFile, note: string | undefined): Promise<void> {
  await stash.checkTurn();
  if (note) await stash.query.write(note, '{}\n');
  await stash.archive.write(key, content);
}

async function* depositList(
  spool: Spool,
  { partial, mayBeIncomplete, namesRecords }: Record<'partial' | 'mayBeIncomplete' | 'namesRecords', boolean>,
): AsyncIterable<string | Uint8Array> {
  const meta = {
    status: 'ok',
    'message-type': 'deposit-list',
    'message-version': '7',
    total: spool.total,
    'total-pages': 1,
    page: 1,
    ...(partial && { partial }),
    ...(mayBeIncomplete && { 'may-be-incomplete': true }),
    ...(namesRecords && { 'names-records': true }),
  };
  yield `{"meta":${JSON.stringify(meta)},"deposits":[\n`;
  if (spool.total > 0) yield* spool.text();
  yield '\n]}\n';
}
