/*
 * The dashboard reads no destination's file and reaches no destination. It learns of them from the forwarder's report in
 * the job store, and leaves its requests there. Each of these facts has one writer, so none overwrites another's.
 */
import type { JobStore, ReceiptCounts } from '@accession/jobs';

/** What one send did, or in a dry run would do. `unknown` also counts what earlier sends have left unknown. */
export interface SendResult extends ReceiptCounts {
  readonly name: string;
  readonly address: string;
  /** Records that are still to be sent. */
  readonly behind: number;
  /** What the stored records did there. */
  readonly created: number;
  readonly updated: number;
  readonly deleted: number;
  /** What a deletion does at this destination. */
  readonly deletedAs: 'deleted' | 'suppressed' | 'left in place';
  /** Records of its sources that it does not take, that its rules skip, or that another is preferred to. */
  readonly leftOut: number;
  /** The records whose last change it has rejected, in this send or an earlier one. */
  readonly allRejected: number;
  /** The first few rejected and unknown records. */
  readonly troubles: readonly { readonly id: string; readonly status: string; readonly reason: string }[];
  /** Why it stopped early. */
  readonly error: string | null;
  /** Trying again will not help until someone gives `--allow deletions`. */
  readonly needsConsent: boolean;
}

export interface ReportedDestination {
  readonly name: string;
  readonly key: string;
  /** A hash of its file. */
  readonly digest: string;
  readonly address: string;
  readonly isPaused: boolean;
  readonly isStarted: boolean;
  /** The records whose newest change it has not had. Some may yet be left out. */
  readonly behind: number;
}

/** A destination whose file is wrong has only a `fault`. */
export type DestinationReport = ReportedDestination | { readonly name: string; readonly fault: string };

export interface LastSend extends Pick<SendResult, 'error' | 'needsConsent'> {
  /** When it last stored a record. */
  readonly storedAt?: string | undefined;
}

export interface SendRequest {
  readonly id: string;
  /** The digest of the destination's file as the person saw it. If the file has changed since, nothing is sent. */
  readonly digest: string;
  readonly dryRun: boolean;
  readonly retry: boolean;
  readonly limit?: number | undefined;
  /** So many records may go, whatever share of the destination they are. */
  readonly mostDeletions?: number | undefined;
}

export interface SendAnswer {
  /** The id of the request. */
  readonly id: string;
  /** When the work began, and the feed's head then. */
  readonly at: string;
  readonly head: number;
  /** There is neither a result nor a failure while the work goes on. */
  readonly result?: SendResult;
  readonly failure?: string;
}

interface Fact<Value> {
  get(): Promise<Value | undefined>;
  set(value: Value): Promise<void>;
}

/** The forwarder that holds this lease writes the report, and answers the requests. */
export const FORWARDER_LEASE = 'answering the dashboard';

export function sendingLease(key: string): string {
  return `destination ${key}`;
}

export function destinationReports(jobs: JobStore): Fact<readonly DestinationReport[]> {
  return fact(jobs, 'report of the destinations');
}

export function lastSend(jobs: JobStore, key: string): Fact<LastSend> {
  return fact(jobs, `last send ${key}`);
}

export function sendRequest(jobs: JobStore, key: string): Fact<SendRequest> {
  return fact(jobs, `send request ${key}`);
}

export function sendAnswer(jobs: JobStore, key: string): Fact<SendAnswer> {
  return fact(jobs, `send answer ${key}`);
}

function fact<Value>({ facts }: JobStore, name: string): Fact<Value> {
  return { get: () => facts.get(name), set: (value) => facts.set(name, value) };
}
