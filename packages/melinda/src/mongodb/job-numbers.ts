/*
 * Our jobs' numbers come from one counter. It keeps up with the server's clock, in milliseconds, so that they sort among
 * Melinda's jobs, which have only a time. It never goes back, whatever that clock or an extractor's does.
 */
import { type Format1Origin, originFromFormat1 } from '@accession/jobs';
import type { Connection } from '@accession/jobs/mongodb';
import type { Collection, Document, ObjectId } from 'mongodb';

const COUNTER = { _id: 'job numbers' };

interface Format1Job extends Pick<Format1Origin, 'splitterReport'> {
  readonly _id: ObjectId;
  readonly creationTime: Date;
  readonly accession: Pick<Format1Origin, 'entries'> & { readonly request: Format1Origin };
}

export async function nextJobNumber(connection: Connection): Promise<number> {
  const next = [{ $set: { last: { $max: [{ $add: ['$last', 1] }, { $toDouble: '$$NOW' }] } } }];
  const counter = await connection.retryWhileAway(() =>
    counterIn(connection).findOneAndUpdate(COUNTER, next, { upsert: true, returnDocument: 'after' }),
  );
  return Number(counter?.last);
}

/** Gives each of our jobs its number and its origin, in the order in which format 1 listed them. */
export async function numberJobsOfFormat1(connection: Connection): Promise<void> {
  const found: { readonly priority: string; readonly job: Format1Job }[] = [];
  const projection = { creationTime: 1, splitterReport: 1, 'accession.request': 1, 'accession.entries': 1 };
  for (const priority of ['prio', 'bulk']) {
    const ours = (): Promise<Format1Job[]> =>
      connection
        .collection(priority)
        .find<Format1Job>({ 'accession.request.source': { $gte: '' } }, { projection })
        .toArray();
    for (const job of await connection.retryWhileAway(ours)) found.push({ priority, job });
  }
  found.sort(({ job: a }, { job: b }) => +a.creationTime - +b.creationTime || (`${a._id}` < `${b._id}` ? -1 : 1));

  let number = 0;
  for (const { priority, job } of found) {
    const { _id, creationTime, splitterReport, accession } = job;
    number = Math.max(number + 1, +creationTime);
    const origin = originFromFormat1({ ...accession.request, entries: accession.entries, splitterReport });
    const update: Document = { $set: { 'accession.number': number, 'accession.origin': origin } };
    await connection.retryWhileAway(() =>
      connection.collection(priority).updateOne({ _id, 'accession.number': { $exists: false } }, update),
    );
  }
  await connection.retryWhileAway(() =>
    counterIn(connection).updateOne(COUNTER, { $max: { last: number } }, { upsert: true }),
  );
}

function counterIn(connection: Connection): Collection<{ _id: string; last: number }> {
  return connection.collection('accession');
}
