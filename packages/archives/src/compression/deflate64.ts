import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { Damage } from '../damage.ts';
import type { Bytes } from '../entry.ts';
import { BUFFER_BYTES, type Heap, stepThrough } from './webassembly.ts';

interface Zlib extends Heap {
  inflate9_new(): number;
  inflate9_init_raw(stream: number): number;
  /** Gives zlib's status in the top byte, and the number of bytes made in the others. */
  inflate9_process(stream: number, input: number, length: number, output: number, room: number, flush: 0): number;
  inflate9_last_consumed(stream: number): number;
  inflate9_end(stream: number): number;
}

// Node's types leave this global to the browser's.
declare const WebAssembly: {
  instantiate(code: Uint8Array): Promise<{ instance: { exports: Zlib } }>;
};

const Z_STREAM_END = 1;
const Z_BUF_ERROR = -5;

const code = await readFile(createRequire(import.meta.url).resolve('zlib-streams/zlib-streams.wasm'));
const zlib = (await WebAssembly.instantiate(code)).instance.exports;

/** Windows uses Deflate64 for large files. It has no checksum of its own; the archive around it does. */
export async function* inflate64(packed: Bytes): AsyncGenerator<Buffer> {
  const stream = zlib.inflate9_new();
  zlib.inflate9_init_raw(stream);
  let status = 0;
  try {
    yield* stepThrough(zlib, packed, (input, length, output) => {
      if (status === Z_STREAM_END) return { consumed: 0, produced: 0 };
      const result = zlib.inflate9_process(stream, input, length, output, BUFFER_BYTES, 0);
      status = result >> 24;
      if (status < 0 && status !== Z_BUF_ERROR) throw new Damage('the Deflate64 data is damaged');
      return { consumed: zlib.inflate9_last_consumed(stream), produced: result & 0xffffff };
    });
  } finally {
    zlib.inflate9_end(stream);
  }
}
