import { setImmediate } from 'node:timers/promises';
import type { Adapter } from '../kind.ts';
import type { Step } from './planner.ts';

/** A batch also holds the steps that only need a receipt, up to this many. */
const MOST_UNSENT_STEPS = 1000;
/** Making a batch must yield to the event loop, or the requests of the batch in flight would stall. */
const STEPS_BETWEEN_YIELDS = 4;

/**
 * Groups the steps into batches, until `limit` changes are in them. `onOverLimit` is called for each further step. The
 * next batch is being made while the caller waits for the destination.
 */
export async function* batchesOf(
  steps: AsyncIterable<Step>,
  size: Adapter['batch'],
  limit: number,
  onOverLimit: (step: Step) => void,
): AsyncIterable<Step[]> {
  const batches = group(steps, size, limit, onOverLimit);
  let next = batches.next();
  try {
    for (let made = await next; !made.done; made = await next) {
      next = batches.next();
      // A failure is thrown after the caller's turn. Until then Node must not take it for an unhandled one.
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
  onOverLimit: (step: Step) => void,
): AsyncGenerator<Step[], void> {
  let batch: Step[] = [];
  let [taken, records, characters] = [0, 0, 0];
  for await (const step of steps) {
    if (taken >= limit) {
      onOverLimit(step);
      continue;
    }
    if (batch.push(step) % STEPS_BETWEEN_YIELDS === 0) await setImmediate();
    if (step.does !== 'confirm') taken += 1;
    if (step.does === 'send') {
      records += 1;
      characters += step.change.action === 'delete' ? 0 : step.change.body.length;
    }
    if (records < size.records && characters < size.characters && batch.length - records < MOST_UNSENT_STEPS) continue;
    yield batch;
    [batch, records, characters] = [[], 0, 0];
  }
  if (batch.length > 0) yield batch;
}
