import { isUtf8 } from 'node:buffer';
import type { LibraryEncoding } from '../encodings.ts';
import type { Frame, Raw } from '../frame.ts';
import type { Marc8 } from '../marc8/decode.ts';
import { couldBeCentralEuropean, evidenceFor } from '../marc8/evidence.ts';
import { BadRecord, RecordBuilder } from '../record-builder.ts';
import { characterSetsOf, isUnimarc } from '../unimarc.ts';
import { rawFields } from './directory.ts';
import { undecodedRecord } from './fields.ts';

const SAMPLE_BYTES = 8 << 20;
const MOST_VOTES = 200;
/** More records than this in Windows-1250 are all but sure to have one that speaks against MARC-8. */
const MOST_DOUBTFUL = 3;

/** `named` is a UNIMARC record that names ISO 5426, and whose bytes neither bear that out nor deny it. */
type Vote = LibraryEncoding | 'named' | 'other';

/**
 * Decides once what the records of an entry are in, where they are not UTF-8. At the first such record it reads
 * ahead, and each record that shows its encoding has a vote. MARC-8 or ISO 5426 needs more than half of the votes.
 * Where no record votes, the matter stays open until one does.
 */
export class EntryEncoding {
  readonly #source: AsyncIterator<Frame[]>;
  /** The batch that is being parsed, and those read ahead. */
  readonly #batches: Frame[][] = [];
  #decided: LibraryEncoding | 'other' | undefined;
  #isSampled = false;

  constructor(frames: AsyncIterable<Frame[]>) {
    this.#source = frames[Symbol.asyncIterator]();
  }

  async *frames(): AsyncGenerator<Frame[]> {
    try {
      for (let batch = await this.#batch(0); batch; batch = await this.#batch(0)) {
        yield batch;
        this.#batches.shift();
      }
    } finally {
      await this.#source.return?.();
    }
  }

  /** `frame` is the one that is being parsed. */
  async decide(frame: Frame, marc8: Marc8): Promise<LibraryEncoding | 'other' | undefined> {
    if (this.#decided || (this.#isSampled && voteOf(frame.raw ?? '', marc8) === undefined)) return this.#decided;
    this.#isSampled = true;
    const votes: Vote[] = [];
    let [size, doubtful] = [0, 0];
    for await (const { raw = '' } of this.#framesFrom(frame)) {
      const vote = voteOf(raw, marc8);
      if (vote) votes.push(vote);
      if (vote === 'marc-8' && doubtful <= MOST_DOUBTFUL && couldBeCentralEuropean(raw)) doubtful += 1;
      // An empty frame takes room too.
      size += raw.length + 100;
      if (size > SAMPLE_BYTES || votes.length === MOST_VOTES) break;
    }
    const winner = winnerOf(votes);
    const areAllDoubtful = doubtful <= MOST_DOUBTFUL && doubtful === votes.filter((vote) => vote === 'marc-8').length;
    this.#decided = winner === 'marc-8' && areAllDoubtful ? undefined : winner;
    return this.#decided;
  }

  async *#framesFrom(first: Frame): AsyncGenerator<Frame> {
    const [current = []] = this.#batches;
    yield* current.slice(current.indexOf(first));
    for (let index = 1, batch = await this.#batch(index); batch; batch = await this.#batch(++index)) yield* batch;
  }

  async #batch(index: number): Promise<Frame[] | undefined> {
    if (index === this.#batches.length) {
      const next = await this.#source.next();
      if (!next.done) this.#batches.push(next.value);
    }
    return this.#batches[index];
  }
}

function winnerOf(votes: readonly Vote[]): LibraryEncoding | 'other' | undefined {
  if (votes.length === 0) return undefined;
  const shown = votes.filter((vote) => vote !== 'named');
  if (shown.length === 0) return 'iso5426';
  const hasMajority = (encoding: Vote): boolean => shown.filter((vote) => vote === encoding).length * 2 > shown.length;
  return (['marc-8', 'iso5426'] as const).find(hasMajority) ?? 'other';
}

export function voteOf(raw: Raw, marc8: Marc8): Vote | undefined {
  if (isUtf8(Buffer.from(raw, 'latin1')))
    return raw.includes('\x1b') && !/[\x80-\xff]/.test(raw) ? 'marc-8' : undefined;
  const sets = unimarcSets(raw);
  const isNamed = sets?.includes('03') === true;
  const asIso5426 = sets === undefined ? -1 : evidenceFor(raw, 'iso5426', marc8);
  const asMarc8 = evidenceFor(raw, 'marc-8', marc8);
  if (asIso5426 > 0 && (isNamed || asIso5426 > asMarc8)) return 'iso5426';
  if (asMarc8 > 0) return 'marc-8';
  if (isNamed) return asIso5426 === 0 ? 'named' : 'other';
  return asMarc8 < 0 && asIso5426 < 0 ? 'other' : undefined;
}

/** The character sets that a UNIMARC record names. */
function unimarcSets(raw: Raw): string[] | undefined {
  try {
    const record = undecodedRecord(raw, rawFields(raw, new RecordBuilder()));
    return isUnimarc(record) ? characterSetsOf(record) : undefined;
  } catch (error) {
    if (!(error instanceof BadRecord)) throw error;
    return undefined;
  }
}
