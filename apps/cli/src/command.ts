import type { Layer } from '@accession/config';
import type { ExitStatus } from '@accession/service';

export interface CommonFlags {
  readonly data?: string;
  readonly json?: true;
}

/** What follows a command's name, as the command line has parsed it. */
export interface Call<Flags = object> {
  readonly operands: readonly string[];
  readonly flags: CommonFlags & Flags;
  readonly layers: readonly Layer[];
  readonly signal: AbortSignal;
}

export type Command<Flags = object> = (call: Call<Flags>) => Promise<ExitStatus>;
