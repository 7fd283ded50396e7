import type { Scope } from '@accession/publishing';
import type { Draft } from '../publishing/export-folder.ts';

/** One way to make dumps: of the whole catalogue, or as configured. */
export interface Dumper {
  /** Throws a `UsageError` if the store would refuse what it is going to be asked. */
  check(): Promise<void>;
  /** A mark that stays the same for as long as the dumps would, or `null` where there can be none. */
  revision(): Promise<string | null>;
  /** Throws unless the dumps are complete. Gives the scope of what they may hold. */
  write(draft: Draft): Promise<Scope>;
  /** What may have gone wrong if a dump is empty, or `undefined` if it is known to be right. */
  doubtAboutEmpty(): Promise<string | undefined>;
}
