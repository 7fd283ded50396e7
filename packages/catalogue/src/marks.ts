/** One write to a source. A source's writes have the steps 1, 2, 3, and `chunk` names the ledger's chunk behind each. */
export interface Mark {
  readonly step: number;
  readonly chunk: string;
}

/** `lease` is the number of the lease under which it is made. A later lease has a higher number. */
export interface Write extends Mark {
  readonly lease: number;
}

export interface CatalogueMarks {
  /** `null` until `stamp` gives it one. */
  readonly identity: string | null;
  /** Each source's last write. `whole` is false while it is under way, and after a crash in the middle of it. */
  readonly marks: ReadonlyMap<string, Mark & { readonly whole: boolean }>;
}

export interface LastWrite extends Write {
  readonly whole: boolean;
}

/** The write does not follow the source's last one. Nothing was changed. */
export class OutOfStep extends Error {
  override readonly name = 'OutOfStep';

  constructor(source: string, write: Write, last: LastWrite | undefined) {
    const found = last ? `${last.whole ? 'is at' : 'is in the middle of'} ${nameOf(last)}` : 'has had no write';
    super(`the catalogue cannot take ${nameOf(write)} of the source ${source}: that source ${found}`);
  }
}

/** Throws unless the write is the next one, or the last one again. */
export function checkInStep(source: string, write: Write, last: LastWrite | undefined): void {
  const isNext = last ? last.whole && write.step === last.step + 1 : write.step === 1;
  const isRedo = last && isSame(last, write) && last.lease <= write.lease;
  if (!isNext && !isRedo) throw new OutOfStep(source, write, last);
}

function isSame(one: Mark, other: Mark): boolean {
  return one.step === other.step && one.chunk === other.chunk;
}

function nameOf({ step, chunk, lease }: Write): string {
  return `step ${step} (chunk ${chunk}, lease ${lease})`;
}
