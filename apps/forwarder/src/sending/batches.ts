import { setImmediate } from 'node:timers/promises';
import type { Adapter } from '../kind.ts';
import type { Step } from './planner.ts';

/** Steps that send nothing ride along with those that do, up to this many. */
const MOST_RIDERS = 1000;
/** The requests of the batch in flight get on only when the event loop turns. */
const STEPS_IN_A_TURN = 4;

/**
 * Groups the steps into batches, of which the first `limit` changes are sent. `onBeyond` is called for each of the rest.
 * The next batch is being made while the caller waits for the destination.
 */
export async function* batchesOf(
  steps: AsyncIterable<Step>,
  size: Adapter['batch'],
  limit: number,
  onBeyond: (step: Step) => void,
): AsyncIterable<Step[]> {
  const batches = group(steps, size, limit, onBeyond);
  let next = batches.next();
  try {
    for (let made = await next; !made.done; made = await next) {
      next = batches.next();
      // It is awaited only after the caller's turn.
      next.catch(() => {});
      yield made.value;
    }
  } finally {
    await batches.return();
  }
}

async function* group(
  steps: AsyncIterable<Step>,
  size: Adapter['batch'],
  limit: number,
  onBeyond: (step: Step) => void,
): AsyncGenerator<Step[], void> {
  let batch: Step[] = [];
  let [taken, records, characters] = [0, 0, 0];
  for await (const step of steps) {
    if (taken >= limit) {
      onBeyond(step);
      continue;
    }
    if (batch.push(step) % STEPS_IN_A_TURN === 0) await setImmediate();
    if (step.does !== 'confirm') taken += 1;
    if (step.does === 'send') {
      records += 1;
      characters += step.change.action === 'delete' ? 0 : step.change.body.length;
    }
    if (records < size.records && characters < size.characters && batch.length - records < MOST_RIDERS) continue;
    yield batch;
    [batch, records, characters] = [[], 0, 0];
  }
  if (batch.length > 0) yield batch;
}
