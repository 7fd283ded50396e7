import { ZSTDDecoder } from 'zstddec/stream';
import { cutShort, Damage } from '../damage.ts';
import type { Bytes } from '../entry.ts';
import { BUFFER_BYTES, type Heap, stepThrough } from './webassembly.ts';

interface Libzstd extends Heap {
  ZSTD_createDCtx(): number;
  ZSTD_freeDCtx(context: number): void;
  /** Gives 0 at the end of a frame, and an error as a negative number. */
  ZSTD_decompressStream(context: number, output: number, input: number): number;
}

const PROBLEMS = new Map([
  [-16, 'it was packed with a zstd window over 128 MiB; pack it without --long'],
  [-22, 'the zstd data is damaged: its checksum does not match'],
  [-32, 'it was packed with a zstd dictionary; pack it without one'],
]);

// Node 20 has no zstd. This package has the reference library, but its own loop ignores that library's errors.
const libzstd = await new Promise<Libzstd>((resolve, reject) => {
  class Loader extends ZSTDDecoder {
    override _init(loaded: { instance: { exports: unknown } }): void {
      super._init(loaded);
      resolve(loaded.instance.exports as Libzstd);
    }
  }
  new Loader().init().catch(reject);
});

/** Reads every frame, and passes over the skippable ones. */
export async function* unzstd(packed: Bytes): AsyncGenerator<Buffer> {
  const context = libzstd.ZSTD_createDCtx();
  // A ZSTD_outBuffer and a ZSTD_inBuffer: each is a pointer, a size and a position.
  const buffers = libzstd.malloc(24);
  const fields = (): Uint32Array => new Uint32Array(libzstd.memory.buffer, buffers, 6);
  let inFrame = false;
  try {
    yield* stepThrough(libzstd, packed, (input, length, output) => {
      fields().set([output, BUFFER_BYTES, 0, input, length, 0]);
      const status = libzstd.ZSTD_decompressStream(context, buffers, buffers + 12);
      if (status < 0) throw new Damage(PROBLEMS.get(status) ?? 'the zstd data is damaged');
      const [, , produced = 0, , , consumed = 0] = fields();
      if (produced + consumed > 0) inFrame = status > 0;
      return { consumed, produced };
    });
    if (inFrame) throw cutShort('zstd data');
  } finally {
    libzstd.free(buffers);
    libzstd.ZSTD_freeDCtx(context);
  }
}
