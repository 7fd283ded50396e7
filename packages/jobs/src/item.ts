import type { Kind, MatchKeys, Note, Original, PackedRecord, RecordKey } from '@accession/records';
import type { MessageHeaders, Position, SkipReason } from './model/outcome.ts';
import type { UneditedTexts } from './unedited.ts';

/** One record of a delivery, on its way from the extractor to the importer. */
export type Item = { readonly sequence: number; readonly position: Position } & (
  | { readonly kind: 'record'; readonly record: PackedRecord; readonly notes: readonly Note[] }
  /** Deletes the record that came with this OAI-PMH identifier, or the one of that kind which a list names. */
  | { readonly kind: 'deletion'; readonly name: string; readonly listed?: Kind }
  /** The extractor knows already that it will not be loaded. It travels all the same: only the importer writes outcomes. */
  | {
      readonly kind: 'rejected' | 'skipped';
      readonly reason: string;
      readonly because?: SkipReason;
      readonly key?: RecordKey;
      readonly original?: Original;
    }
);

/** A request to fix a record that the target holds, which needs only its id. */
export interface Fix {
  readonly kind: 'fix';
  readonly sequence: number;
  readonly position: Position;
  readonly id: string;
}

/** Takes a record from one version to another, where `null` is none. It comes from an undo. */
export interface Reversal {
  readonly kind: 'reversal';
  readonly sequence: number;
  readonly position: Position;
  readonly key: RecordKey;
  readonly from: string | null;
  readonly to: string | null;
  /** Those of each version, where they are known. */
  readonly fromKeys?: MatchKeys | undefined;
  readonly toKeys?: MatchKeys | undefined;
  /** Set where what is kept goes back too. */
  readonly unedited?: { readonly from: UneditedTexts | undefined; readonly to: UneditedTexts | undefined } | undefined;
}

/** Something that a job does to a record which its source has, held or withheld. */
export type RecordAction = { readonly sequence: number; readonly position: Position; readonly key: RecordKey } & (
  | { readonly kind: 'removal' }
  /** Deletes the held version, and keeps the one that a rule has skipped. */
  | { readonly kind: 'withdrawal'; readonly reason: string }
  /** `match` is its match key from now on, where that is another. */
  | { readonly kind: 'reapplication'; readonly match?: string | undefined }
);

/** What is asked for one record, by a message or by the job itself. */
export type Incoming = (Item | Fix | Reversal | RecordAction) & { readonly headers?: MessageHeaders };
export type Loadable = Exclude<Incoming, { kind: 'rejected' | 'skipped' }>;

export function isLoadable(incoming: Incoming): incoming is Loadable {
  return incoming.kind !== 'rejected' && incoming.kind !== 'skipped';
}

const NEWLINE = 0x0a;

/**
 * A line of JSON, and after it the record's text or a rejected record's bytes, as they are. Inside the JSON they
 * would take several times the room and the time, and the largest would not fit in a broker's message.
 */
export function encodeItem(item: Item): Uint8Array {
  if (item.kind === 'record') {
    const { text, ...record } = item.record;
    const { kind, sequence, position, notes } = item;
    return Buffer.from(`${JSON.stringify({ accession: { kind, sequence, position, notes, record } })}\n${text}`);
  }
  if (item.kind === 'deletion') return Buffer.from(JSON.stringify({ accession: item }));
  const { original } = item;
  const json = JSON.stringify({ accession: { ...item, original: original && { syntax: original.syntax } } });
  return original ? Buffer.concat([Buffer.from(`${json}\n`), original.bytes]) : Buffer.from(json);
}

export function decodeItem(body: Uint8Array): Item {
  const bytes = Buffer.from(body.buffer, body.byteOffset, body.byteLength);
  const newline = bytes.indexOf(NEWLINE);
  const { accession: item } = JSON.parse(bytes.toString('utf8', 0, newline < 0 ? undefined : newline));
  if (item.record) item.record.text = bytes.toString('utf8', newline + 1);
  if (item.original) item.original.bytes = bytes.subarray(newline + 1);
  return item;
}
