/*
 * What a kind of destination must do. Each kind is one folder below `kinds/`, and one line in `kinds/index.ts`.
 *
 * The forwarder finds each record's newest version, applies `sources` and `rules`, and has the kind `render` it. A record
 * is sent only if that text differs from the last one, so a change of the mapping sends just the difference. A send is
 *
 *   connect ─► settle ─► send, send, … ─► finish ─► close
 *
 * under the destination's lease, with one call at a time. Deletions come first, and no id comes twice. Before each `send`
 * the batch's receipts are stored as unknown, and after it as the kind has answered. So the process may die, or a call may
 * throw, at any point: the next send settles the unknown records, or sends their newest versions again.
 */
import type { Logger } from '@accession/logger';
import type { MarcRecord, Kind as RecordKind } from '@accession/records';
import type { z } from 'zod';
import type { CommonKeys } from './common-keys.ts';

export interface DestinationKind<File extends CommonKeys = CommonKeys> {
  /** The value of `type` in a destination's file. */
  readonly type: string;
  /** The whole file: a `z.strictObject` of `type`, `COMMON_KEYS` and the kind's own keys. */
  readonly schema: z.ZodType<File>;
  /** Must touch neither disk nor network, since it is also called just to check a file. */
  configure(file: File, folders: Folders): Adapter;
}

export interface Folders {
  readonly data: string;
  /** The folder at which the path in `passwordFile` starts. */
  readonly config: string;
}

/** A kind with the settings of one destination. */
export interface Adapter {
  /** Its URL or folder, in one spelling and with no secret. It is shown, and another address is a new destination. */
  readonly address: string;
  /** Whether it gets MARC records of this kind. The others are counted as left out, as RDF records are. */
  takes(kind: RecordKind): boolean;
  /** What becomes of a deleted record there; by default it is deleted. Records that are left need no `--allow deletions`. */
  readonly deletes?: 'delete' | 'suppress' | 'leave';
  /**
   * Whether it also gets the deletion of an undone record that it had deleted already. Koha then puts an adopted record
   * back.
   */
  readonly restoresOnUndo?: boolean;
  /** A batch ends when it has reached either number. `characters` counts the bodies. */
  readonly batch: { readonly records: number; readonly characters: number };
  /** What the destination is to get. The same record must give the same text, so it holds no time of day. */
  render(record: Outgoing): Rendered;
  /** Reads the secrets, and makes sure that the destination answers. It changes nothing there. */
  connect(context: Context): Promise<Connection>;
}

export interface Outgoing {
  /** The outgoing id, like `gpo.001148119`. */
  readonly id: string;
  readonly source: string;
  readonly kind: RecordKind;
  /** After the destination's rules, with the outgoing id in 001 and 035. */
  readonly record: MarcRecord;
  /** What stood in 001 before that. */
  readonly vendorNumber?: string | undefined;
}

/** A record that the destination's format cannot hold is rejected without being sent. */
export type Rendered = { readonly body: string } | { readonly reason: string };

export type Change = Write | Deletion;

/** A write has no `record`, since a batch of parsed records costs more memory and time than their texts. */
export interface Write extends Omit<Outgoing, 'record'> {
  /** `create` if the receipts know of no version at the destination. After a crash there may be one all the same. */
  readonly action: 'create' | 'update';
  readonly body: string;
}

/**
 * Only a record that was sent, or may have been, is deleted. `record` has leader/05 `d`. It is the last version or, where
 * `prune` has dropped that, only the leader, 001, 003 and 035.
 */
export interface Deletion extends Outgoing {
  readonly action: 'delete';
  /** The job that brought the record was undone. */
  readonly isUndo: boolean;
}

export type Answer =
  /** `remoteId` is what the record is called there, or the file that has it. `action` corrects that of the change. */
  | { readonly status: 'stored'; readonly remoteId: string; readonly action?: Change['action'] }
  /** The destination is as it was. The record is tried again when it changes, or with `--retry`. */
  | { readonly status: 'rejected'; readonly reason: string }
  /** The send goes on with the other records, and the next send takes this one up again. */
  | { readonly status: 'unknown'; readonly reason: string };

export interface Batch {
  /** No other batch has the same token. */
  readonly token: string;
  readonly changes: readonly Change[];
}

/** A change whose receipt is unknown. */
export interface Doubt extends Pick<Change, 'id' | 'kind' | 'action'> {
  /** The token of the batch that it was sent in. */
  readonly token: string;
}

/** A fault that is not one record's is thrown, best as `DestinationFault`, and ends the send. */
export interface Connection {
  /** One answer for each change, in order. What it calls stored must survive a crash, though only `finish` may show it. */
  send(batch: Batch): Promise<Answer[]>;
  /**
   * For a kind to which no change may go twice. It answers for each doubt as `send` would have, or with `undefined` if
   * the change has not taken place and never will. Without it, the records' newest versions are sent again.
   */
  settle?(doubts: readonly Doubt[]): Promise<(Answer | undefined)[]>;
  /** For a dry run: what `send` would answer. Without it, every change counts as stored. */
  preview?(changes: readonly Change[]): Promise<Answer[]>;
  /**
   * For `--retry`: the ids that the destination has lost, of these that it once stored. It may be called during a
   * `send`.
   */
  lacks?(ids: readonly string[]): Promise<string[]>;
  /**
   * Makes the stored changes visible: Solr commits, and a set of files appears. It is called at the end of a send that
   * has begun a batch. If that send breaks off, each later send calls it until one has seen it return.
   */
  finish?(): Promise<void>;
  /** Always called, also after a fault. */
  close?(): Promise<void>;
}

export interface Context {
  /** The destination's name. */
  readonly name: string;
  readonly notes: Notes;
  /** Where a relative folder starts, if not at the data folder. */
  readonly outbox?: string | undefined;
  /** Whether `--retry` was given. */
  readonly retry: boolean;
  /** A dry run calls only `preview` and `close`, and its notes are forgotten. */
  readonly dryRun: boolean;
  /** Throws if another process has taken the destination over. Call it just before a write that must not come late. */
  keepLease(): Promise<void>;
  readonly signal: AbortSignal;
  readonly logger: Logger;
}

/** What a kind remembers of one destination, in the job store. Values are JSON, of at most a few megabytes. */
export interface Notes {
  get<Value>(name: string): Promise<Value | undefined>;
  /** It is durable when it returns, and makes sure of the lease first. Each note is written whole or not at all. */
  set(notes: Readonly<Record<string, unknown>>): Promise<void>;
}

/** The destination is away, or refuses us. The message is for users, and holds no secret. */
export class DestinationFault extends Error {}
