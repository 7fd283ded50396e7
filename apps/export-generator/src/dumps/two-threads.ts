import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import { BATCH_THREAD } from '@accession/service';
import { type Batch, type Pieces, piecesOf } from './record-texts.ts';

/** Enough batches that the worker does not run dry while this thread does other things. */
const MOST_IN_WORKER = 8;
const MOST_WAITING_CHARACTERS = 3 * 1024 * 1024;

/** Gives each batch's pieces in order. A worker makes them, and so does this thread whenever that one is behind. */
export async function* piecesOnTwoThreads(batches: AsyncIterable<Batch>): AsyncIterable<Pieces> {
  const worker = new Worker(new URL('./dump-worker.js', import.meta.url), BATCH_THREAD);
  const replies = on(worker, 'message');
  const waiting: { readonly characters: number; readonly made: Pieces | undefined }[] = [];
  let [inWorker, waitingCharacters] = [0, 0];
  worker.on('message', () => inWorker--);

  async function* downTo(characters: number): AsyncIterable<Pieces> {
    for (let oldest = waiting[0]; oldest && waitingCharacters >= characters; oldest = waiting[0]) {
      waiting.shift();
      waitingCharacters -= oldest.characters;
      yield oldest.made ?? (await replies.next()).value[0];
    }
  }

  try {
    for await (const batch of batches) {
      const characters = batch.records.reduce((sum, { text }) => sum + text.length, 0);
      const made = inWorker < MOST_IN_WORKER ? undefined : piecesOf(batch);
      if (!made) {
        inWorker++;
        worker.postMessage(batch);
      }
      waiting.push({ characters, made });
      waitingCharacters += characters;
      yield* downTo(MOST_WAITING_CHARACTERS);
    }
    yield* downTo(0);
  } finally {
    await worker.terminate();
  }
}
