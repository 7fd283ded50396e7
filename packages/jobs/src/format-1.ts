import { type Contents, liftedGuards, NO_CONTENTS, type Origin } from './model/job.ts';

/** The fields that a job had in store format 1, where it now has an `origin`. */
export interface Format1Origin extends Partial<Pick<Contents, 'entries'>> {
  readonly replace: boolean;
  readonly complete: boolean;
  readonly force: boolean;
  readonly delivery: string | null;
  readonly undoes: string | null;
  readonly splitterReport?: readonly {
    readonly recordNumber: number;
    readonly sequenceNumber: number;
    readonly readerErrors: readonly { readonly sequenceNumber: number; readonly error: string }[];
  }[];
}

export function originFromFormat1(job: Format1Origin): Origin {
  const { delivery, undoes, replace, complete, force, entries = NO_CONTENTS.entries } = job;
  if (undoes !== null) return { kind: 'undo', job: undoes };
  const { recordNumber = 0, sequenceNumber = 0, readerErrors = [] } = job.splitterReport?.[0] ?? {};
  const first = readerErrors.map(({ sequenceNumber, error }) => ({ sequence: sequenceNumber, reason: error }));
  const unreadable = { count: sequenceNumber - recordNumber, first };
  return {
    kind: 'delivery',
    name: delivery ?? '',
    replace,
    complete,
    allow: liftedGuards({ force }),
    entries,
    unreadable,
  };
}
