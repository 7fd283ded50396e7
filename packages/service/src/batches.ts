export interface BatchLimits<T> {
  /** A batch ends when it has this many items. */
  readonly items?: number;
  /** It also ends when the sizes of its items add up to this. */
  readonly size: number;
  readonly sizeOf: (item: T) => number;
}

/** Groups the items in their order. No batch is empty. */
export async function* inBatches<T>(items: AsyncIterable<T> | Iterable<T>, limits: BatchLimits<T>): AsyncIterable<T[]> {
  let [batch, size]: [T[], number] = [[], 0];
  for await (const item of items) {
    size += limits.sizeOf(item);
    if (batch.push(item) < (limits.items ?? Number.POSITIVE_INFINITY) && size < limits.size) continue;
    yield batch;
    [batch, size] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}
