import type { Bytes } from '../entry.ts';

/** What every C library that is compiled to WebAssembly exports. */
export interface Heap {
  readonly memory: { readonly buffer: ArrayBuffer };
  malloc(bytes: number): number;
  free(pointer: number): void;
}

/** One call of a C decoder, from `length` bytes at `input` into `BUFFER_BYTES` at `output`. */
export type Step = (input: number, length: number, output: number) => { consumed: number; produced: number };

export const BUFFER_BYTES = 128 * 1024;

/** Drives a C decoder one buffer at a time, so that no input, however well it packs, makes more than that at once. */
export async function* stepThrough(heap: Heap, packed: Bytes, step: Step): AsyncGenerator<Buffer> {
  const input = heap.malloc(2 * BUFFER_BYTES);
  const output = input + BUFFER_BYTES;
  try {
    for await (const piece of packed) {
      for (let start = 0; start < piece.length; start += BUFFER_BYTES) {
        const length = piece.copy(Buffer.from(heap.memory.buffer, input, BUFFER_BYTES), 0, start);
        // A full output buffer means that the decoder may hold more.
        for (let done = 0, full = false; done < length || full; ) {
          const { consumed, produced } = step(input + done, length - done, output);
          if (consumed === 0 && produced === 0) break;
          done += consumed;
          full = produced === BUFFER_BYTES;
          yield Buffer.from(heap.memory.buffer.slice(output, output + produced));
        }
      }
    }
  } finally {
    heap.free(input);
  }
}
