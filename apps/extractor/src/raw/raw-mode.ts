import { basename } from 'node:path';
import { dataFolder } from '@accession/disk';
import type { Logger } from '@accession/logger';
import type { Sender } from '@accession/queue';
import type { Handler } from '../deliveries/take.ts';
import { type Batch, batchesOf, entryKeeper } from './batches.ts';
import { entriesDone, type Harvest, harvestOf } from './harvest.ts';
import type { RawSettings } from './settings.ts';

export interface RawAdapters {
  readonly sender: Sender;
  readonly log: Logger;
}

/**
 * Sends each entry of a delivery as one message. Only one batch is ever unconfirmed, and the bookmark moves after
 * each, so a crash repeats at most that batch.
 */
export function rawMode({ sender, log }: RawAdapters, settings: RawSettings, signal: AbortSignal): Handler {
  const queue = settings.JMS_QUEUE_DEST;

  return async (path, bookmark) => {
    let harvest = await harvestOf(path, await bookmark.read<Harvest>(), settings, signal);
    if (entriesDone(harvest) > 0) log.info({ delivery: path, after: entriesDone(harvest) }, 'resuming');
    // Before the first message, since the ids come from the harvest's start.
    await bookmark.write(harvest);
    await sender.declare(queue);

    const keep = entryKeeper(path, harvest, settings.ACCESSION_DATA);
    const placeOf = (name: string): string => `${basename(path)} › ${name}`;
    const send = async ({ toSend, ignored, rejected }: Batch): Promise<void> => {
      const messages = toSend.map(({ message }) => message);
      const refusals = new Map((await sender.send(queue, messages)).map(({ index, reason }) => [index, reason]));
      const allRejected = [...rejected];
      for (const [index, { name, number, message }] of toSend.entries()) {
        const reason = refusals.get(index);
        if (reason === undefined) log.debug(`${placeOf(name)} is sent to ${queue}`);
        else allRejected.push({ name, reason, keptAs: await keep(number, message.body) });
      }
      for (const { name, reason } of ignored) log.debug(`${placeOf(name)} is ignored: ${reason}`);
      for (const { name, reason, keptAs } of allRejected) {
        log.error(`${placeOf(name)} is rejected: ${reason}. It is kept as ${keptAs}`);
      }
      harvest = {
        ...harvest,
        sent: harvest.sent + messages.length - refusals.size,
        ignored: harvest.ignored + ignored.length,
        rejected: harvest.rejected + allRejected.length,
      };
      await bookmark.write(harvest);
    };
    await forEachReadingAhead(batchesOf(path, harvest, settings, { keep, signal }), send);

    const { sent, ignored, rejected } = harvest;
    const kept = rejected > 0 ? ` and kept in ${dataFolder(settings.ACCESSION_DATA).rejects}` : '';
    return {
      summary: `${sent} sent to ${queue}, ${ignored} ignored, ${rejected} rejected${kept}`,
      someRejected: rejected > 0,
    };
  };
}

/** Works on one item at a time, while the next is being read. The work in hand is finished whatever happens. */
async function forEachReadingAhead<T>(items: AsyncIterable<T>, work: (item: T) => Promise<void>): Promise<void> {
  let inHand = Promise.resolve();
  try {
    for await (const item of items) {
      await inHand;
      inHand = work(item);
      inHand.catch(() => {}); // It is thrown where it is awaited.
    }
  } finally {
    await inHand;
  }
}
