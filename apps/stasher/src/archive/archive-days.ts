// A day's views are built from its archive, so replacing the archive makes them outdated. To keep that true across a
// crash, `outdated.json` is put into the API before the archive is replaced. Publishing the day removes it again.
import { outdatedKey } from '@accession/query-api';
import type { StoredFile } from '@accession/storage';
import { type Day, isFinal } from '../days.ts';
import type { DayHeads } from '../heads.ts';
import { DayNotFetched, type DepositSource } from '../sources/deposit-source.ts';
import type { Stash } from '../stash.ts';
import { DepositsWriter } from './archive-file.ts';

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
    const deposits = await DepositsWriter.open(stash.scratch, source.isCompressed);
    try {
      await source.fetch(day, (deposit) => deposits.add(deposit), stash);
      const { total } = deposits;
      const partial = !isFinal(day, stash.now);
      const mayBeIncomplete = source.mayHaveLost(day, stash.now);
      const namesRecords = source.namesRecords === true && total > 0;
      const isSame = archived?.total === total && (!namesRecords || archived.namesRecords === true);
      if ((partial || wasFinal) && isSame) continue;
      if (wasFinal && archived.total !== total)
        stash.log.warn(`${day} was final, and is made again since it has gained changes: a clock was wrong`);
      if (mayBeIncomplete && total === 0 && !archived) continue;

      const file = deposits.file(day, { partial, mayBeIncomplete, namesRecords });
      const gainedNothing = source.isAppendOnly && total > 0 && isSame && published?.total === total;
      const otherForm = archived?.key === file.key ? undefined : archived?.key;
      if (total === 0 && !published && !otherForm) {
        emptyDays.push(file);
      } else {
        await stash.checkLease();
        if (published && !gainedNothing) await stash.query.write(outdatedKey(day), '{}\n');
        await stash.archive.write(file.key, file.content);
        if (otherForm) await stash.archive.remove([otherForm]);
      }
      const marker = gainedNothing
        ? { published, gainedNothing }
        : { published: undefined, withdrawn: published, isOutdated: isOutdated || published !== undefined };
      result.heads[index] = { day, archived: { key: file.key, total, partial, digest: undefined }, ...marker };
      result.archived.push({ day, deposits: total, partial });
    } catch (error) {
      if (!(error instanceof DayNotFetched)) throw error;
      result.failures.push(error.message);
      if (error.sourceIsDown) break;
    } finally {
      await deposits.close();
    }
  }

  if (emptyDays.length > 0) {
    await stash.checkLease();
    await stash.archive.writeAll(emptyDays);
  }
  return result;
}
