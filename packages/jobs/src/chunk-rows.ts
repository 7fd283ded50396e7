/*
 * Both job stores keep the ledger a chunk at a time, as two runs of bytes: its outcomes, and its texts. Those compress
 * well, and cost the store one row instead of a thousand. Most readers need only the outcomes.
 */
import type { Syntax } from '@accession/records';
import type { OutcomeFilter } from './ledger.ts';
import { type LedgerRow, type Outcome, searchName, withoutTexts } from './model/outcome.ts';
import { decodeUnedited, encodeUnedited } from './unedited.ts';

/** What stands in the first line of a chunk's texts, which follow it end to end. */
interface TextLayout {
  /** Each row's `before`, `after` and `original`, and then each row's `unedited` and `uneditedBefore`, with -1 for none. */
  readonly sizes: readonly number[];
  readonly syntaxes: readonly (Syntax | null)[];
}

export interface ChunkOfRows {
  /** Its lowest sequence number. */
  readonly first: number;
  readonly rows: readonly LedgerRow[];
}

const TEXTS = ['before', 'after', 'original', 'unedited', 'uneditedBefore'] as const;

export function encodeOutcomes(rows: readonly LedgerRow[]): Buffer {
  return Buffer.from(JSON.stringify(rows.map(withoutTexts)));
}

export function encodeTexts(rows: readonly LedgerRow[]): Buffer {
  const texts: (Uint8Array | undefined)[] = [];
  for (const { before, after, original } of rows) texts.push(bytesOf(before), bytesOf(after), original?.bytes);
  for (const { unedited, uneditedBefore } of rows)
    texts.push(unedited && encodeUnedited(unedited), uneditedBefore && encodeUnedited(uneditedBefore));
  const layout: TextLayout = {
    sizes: texts.map((text) => text?.length ?? -1),
    syntaxes: rows.map(({ original }) => original?.syntax ?? null),
  };
  return Buffer.concat([Buffer.from(`${JSON.stringify(layout)}\n`), ...texts.filter((text) => text !== undefined)]);
}

export function decodeRows(outcomes: Buffer, texts: Buffer | undefined): LedgerRow[] {
  const rows: { -readonly [Key in keyof LedgerRow]: LedgerRow[Key] }[] = JSON.parse(outcomes.toString());
  if (!texts) return rows;
  let end = texts.indexOf('\n') + 1;
  const { sizes, syntaxes }: TextLayout = JSON.parse(texts.toString('utf8', 0, end));
  const slices = sizes.map((size) => {
    if (size < 0) return undefined;
    end += size;
    return texts.subarray(end - size, end);
  });
  for (const [index, row] of rows.entries()) {
    const [before, after, original] = slices.slice(index * 3, index * 3 + 3);
    const [unedited, uneditedBefore] = [0, 1].map((which) => slices[rows.length * 3 + index * 2 + which]);
    const syntax = syntaxes[index];
    if (before) row.before = before.toString();
    if (after) row.after = after.toString();
    if (original && syntax) row.original = { syntax, bytes: original };
    if (unedited) row.unedited = decodeUnedited(unedited);
    if (uneditedBefore) row.uneditedBefore = decodeUnedited(uneditedBefore);
  }
  return rows;
}

/** The lowest and the highest sequence number. */
export function rangeOf(rows: readonly Outcome[]): { first: number; last: number } {
  const sequences = rows.map(({ sequence }) => sequence);
  return { first: Math.min(...sequences), last: Math.max(...sequences) };
}

/**
 * What a store's index knows a `searchName` by: all but its last character. Ids mostly come in runs, so a chunk then adds
 * a tenth of the keys, and a search reads the chunks of a few neighbours too.
 */
export function stemOf(name: string): string {
  return name.replace(/.$/su, '');
}

export function stemsOf(rows: readonly Outcome[]): string[] {
  return [...new Set(rows.filter(({ id }) => id !== null).map(({ id }) => stemOf(searchName(id ?? ''))))];
}

export function rowsNamed(name: string, rows: readonly LedgerRow[]): LedgerRow[] {
  return rows.filter(({ id }) => id !== null && searchName(id) === name).sort(bySequence);
}

/**
 * The wanted rows of a job's chunks, which come in order of `first`. The chunks of two parts overlap, so a row waits
 * until no later chunk can begin before it.
 */
export async function* inSequence(
  chunks: AsyncIterable<ChunkOfRows>,
  { statuses, after = 0 }: OutcomeFilter,
): AsyncIterable<LedgerRow> {
  let waiting: LedgerRow[] = [];
  for await (const { first, rows } of chunks) {
    yield* waiting.filter(({ sequence }) => sequence < first);
    waiting = [
      ...waiting.filter(({ sequence }) => sequence >= first),
      ...rows.filter(({ sequence, status }) => sequence > after && (statuses?.includes(status) ?? true)),
    ].sort(bySequence);
  }
  yield* waiting;
}

/** The rows as `Ledger.dropVersions` leaves them. */
export function withoutOldVersions(rows: readonly LedgerRow[], isCurrent: (outcome: Outcome) => boolean): LedgerRow[] {
  return rows.map((row) => ({
    ...withoutTexts(row),
    original: row.original,
    after: row.after !== undefined && isCurrent(row) ? row.after : undefined,
  }));
}

export function differInTexts(rows: readonly LedgerRow[], others: readonly LedgerRow[]): boolean {
  return rows.some((row, index) => TEXTS.some((key) => row[key] !== others[index]?.[key]));
}

function bySequence(a: Outcome, b: Outcome): number {
  return a.sequence - b.sequence;
}

function bytesOf(text: string | undefined): Buffer | undefined {
  return text === undefined ? undefined : Buffer.from(text);
}
