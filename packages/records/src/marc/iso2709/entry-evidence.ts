import { isUtf8 } from 'node:buffer';
import { peek } from '../../reading/peek.ts';
import { rawOf } from '../frame.ts';
import type { Marc8 } from '../marc8/decode.ts';
import { type Verdict, weigh } from '../marc8/evidence.ts';
import { BadRecord } from '../record-builder.ts';

/** About a thousand records. */
const SAMPLE_BYTES = 2 << 20;

/**
 * Some records read well both as MARC-8 and as Latin-1. An entry is mostly written in one encoding, so the others
 * decide: those at its start, and those read so far.
 */
export class EntryEvidence {
  #sample: Uint8Array | undefined;
  #lead = 0;

  /** The same bytes, once their start has been kept. */
  async *sampled(source: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    const { start, bytes } = await peek(source, SAMPLE_BYTES);
    this.#sample = start;
    yield* bytes;
  }

  count({ kind }: Pick<Verdict, 'kind'>): void {
    if (kind !== 'either') this.#lead += kind === 'marc8' ? 1 : -1;
  }

  /** Above zero where more records are clearly MARC-8 than are clearly not. */
  lead(marc8: Marc8): number {
    // The last may be cut in the middle of a character.
    for (const raw of this.#sample ? rawOf(this.#sample).split('\x1d').slice(0, -1) : []) {
      if (raw.includes('\x1b') || !isUtf8(Buffer.from(raw, 'latin1'))) this.count(verdictOn(raw, marc8));
    }
    this.#sample = undefined;
    return this.#lead;
  }
}

function verdictOn(raw: string, marc8: Marc8): Pick<Verdict, 'kind'> {
  try {
    for (const text of raw.split(/\x1e|\x1f./)) marc8.decode(text, '', () => {});
    return weigh(raw, marc8, true);
  } catch (error) {
    if (!(error instanceof BadRecord)) throw error;
    return { kind: 'other' };
  }
}
