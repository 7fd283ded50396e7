import { hideCredentials } from '@accession/config';

/** What went wrong, fit for a log, a job or a terminal. */
export function messageOf(error: unknown): string {
  // A connection that failed on each of a host's addresses has no message of its own.
  if (error instanceof AggregateError && !error.message) return error.errors.map(messageOf).join('; ');
  return hideCredentials(error instanceof Error ? error.message : String(error));
}

/** Whether it is the kind of error that comes again with the same input, however long one waits. */
export function isBug(error: unknown): boolean {
  return [TypeError, RangeError, ReferenceError, SyntaxError].some((kind) => error instanceof kind);
}
