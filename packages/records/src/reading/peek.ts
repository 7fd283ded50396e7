export interface Peeked {
  readonly start: Buffer;
  readonly whole: boolean;
  /** Everything, `start` included. */
  readonly bytes: AsyncIterable<Uint8Array>;
  /** Lets go of the source, whether or not `bytes` was read. */
  close(): Promise<void>;
}

/** Looks at the first `length` bytes without using them up. */
export async function peek(source: AsyncIterable<Uint8Array>, length: number): Promise<Peeked> {
  const iterator = source[Symbol.asyncIterator]();
  const pieces: Uint8Array[] = [];
  let size = 0;
  while (size <= length) {
    const next = await iterator.next();
    if (next.done) break;
    pieces.push(next.value);
    size += next.value.length;
  }
  const taken = Buffer.concat(pieces);
  const whole = size <= length;

  async function* again(): AsyncGenerator<Uint8Array> {
    yield taken;
    if (whole) return;
    for (let next = await iterator.next(); !next.done; next = await iterator.next()) yield next.value;
  }

  return {
    start: taken.subarray(0, length),
    whole,
    bytes: again(),
    close: async () => void (await iterator.return?.()),
  };
}
