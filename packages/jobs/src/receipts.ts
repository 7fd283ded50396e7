import type { Kind } from '@accession/records';

export const RECEIPT_STATUSES = ['stored', 'rejected', 'unknown'] as const;
export type ReceiptStatus = (typeof RECEIPT_STATUSES)[number];
export type ReceiptCounts = Readonly<Record<ReceiptStatus, number>>;

export const NO_RECEIPTS: ReceiptCounts = { stored: 0, rejected: 0, unknown: 0 };

/** What became of one change at one destination. */
export interface Receipt {
  /** The record's outgoing id. Under `prefer`, the id that its title has there. */
  readonly id: string;
  /** The record's outgoing id, where that is another. */
  readonly sentFor?: string | undefined;
  readonly kind: Kind;
  /** The change's place in the feed, and its job. */
  readonly position: number;
  readonly job: string;
  readonly action: 'create' | 'update' | 'delete';
  readonly status: ReceiptStatus;
  readonly remoteId?: string | undefined;
  readonly reason?: string | undefined;
  readonly at: string;
  /** Of the text that was sent. A deletion has none. */
  readonly digest?: string | undefined;
  /** Whether the destination has a version of the record, or may have one. */
  readonly isHeld: boolean;
  /** An unknown receipt names its batch, and carries the record's last receipt that was not unknown. */
  readonly token?: string | undefined;
  readonly previous?: Receipt | undefined;
}

export interface ReceiptWrites {
  /** Each takes the place of its record's latest receipt. */
  readonly latest: readonly Receipt[];
  /** Receipts of earlier changes, which are kept to be shown. They are written first. */
  readonly earlier?: readonly Receipt[];
  /** The ids of records that are to have no latest receipt. */
  readonly forget?: readonly string[];
}

/** What the job store knows of each destination. Only the holder of that destination's lease writes. */
export interface Receipts {
  /** The latest receipts of these records, by id. */
  latest(destination: string, ids: readonly string[]): Promise<Map<string, Receipt>>;
  /** Those latest receipts that are unknown. */
  unknown(destination: string): Promise<Receipt[]>;
  /** Those latest receipts that are rejected, in order of id, from the one after this id. */
  rejected(destination: string, after: string, limit: number): Promise<Receipt[]>;
  /** Each receipt is written whole or not at all. */
  write(destination: string, writes: ReceiptWrites): Promise<void>;
  /** The number of latest receipts that have this status, or that are held. */
  count(destination: string, which: ReceiptStatus | 'held'): Promise<number>;
  /** All of a record's receipts, in any order. */
  ofRecord(id: string): Promise<{ destination: string; receipt: Receipt }[]>;
  /** By destination. */
  ofJob(job: string): Promise<Map<string, ReceiptCounts>>;
  /** Whatever else a destination has to remember. Values are JSON, and a note that is set to `undefined` reads so. */
  note<Value>(destination: string, name: string): Promise<Value | undefined>;
  /** Those of these notes that are set, by name. */
  notes<Value>(destination: string, names: readonly string[]): Promise<Map<string, Value>>;
  setNotes(destination: string, notes: Readonly<Record<string, unknown>>): Promise<void>;
}

export function countsByDestination(
  rows: readonly (readonly [destination: string, status: ReceiptStatus, count: number])[],
): Map<string, ReceiptCounts> {
  const counts = new Map<string, ReceiptCounts>();
  for (const [destination, status, count] of rows) {
    counts.set(destination, { ...(counts.get(destination) ?? NO_RECEIPTS), [status]: count });
  }
  return counts;
}
