import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { zipped } from '@accession/archives';
import { removeDeadPartFiles, writeWhole } from '@accession/disk';
import { deliveryOf, type Job, type Ledger, type LedgerRow, shortId } from '@accession/jobs';
import type { Logger } from '@accession/logger';
import { type Original, rejectsLayout, rejectsSuffix, type Syntax } from '@accession/records';
import { messageOf } from '@accession/service';

/** A job's rejected records, as a delivery that can be mended and handed in again. */
export interface RejectsFile {
  readonly name: string;
  /** Can be read once. */
  readonly content: AsyncIterable<Uint8Array>;
}

type Rejected = LedgerRow & { readonly original: Original };

/** One file in the records' own syntax where that can hold them all, and otherwise a zip. */
export async function rejectsFileOf(ledger: Ledger, job: Job): Promise<RejectsFile | undefined> {
  if (job.counts.rejected === 0) return undefined;
  const rejected = async function* (wanted: (row: Rejected) => boolean): AsyncIterable<Rejected> {
    for await (const row of ledger.rows(job.id, { statuses: ['rejected'] })) {
      if (row.original && wanted(row as Rejected)) yield row as Rejected;
    }
  };

  const joinedFiles = new Map<string, Syntax>();
  let inOwnFiles = 0;
  for await (const row of rejected(() => true)) {
    if (needsOwnFile(row)) inOwnFiles += 1;
    else joinedFiles.set(endingOf(row), row.original.syntax);
  }

  const files = async function* (): AsyncIterable<RejectsFile & { readonly ending: string }> {
    for (const [ending, syntax] of joinedFiles) {
      const rows = rejected((row) => endingOf(row) === ending && !needsOwnFile(row));
      yield { name: ending, ending, content: joined(syntax, rows) };
    }
    if (inOwnFiles === 0) return;
    for await (const row of rejected(needsOwnFile)) {
      const ending = endingOf(row);
      const last = row.position.toDelete ? `-${ending}` : rejectsLayout(row.original.syntax).extension;
      const name = `${row.sequence}-${stemOf(row.position.entry ?? deliveryOf(job))}${last}`;
      yield { name, ending, content: alone(row.original) };
    }
  };

  const stem = `${stemOf(deliveryOf(job))}-${shortId(job.id)}`;
  if (joinedFiles.size + inOwnFiles > 1)
    return { name: `${stem}-${rejectsSuffix(false)}.zip`, content: zipped(files()) };
  for await (const { ending, content } of files()) return { name: `${stem}-${ending}`, content };
  return undefined;
}

/**
 * Gives the file's path, if the job has rejects. An existing file is left alone, since someone may be mending it. The
 * records are safe in the ledger, so a folder that cannot be written must not hold up their job.
 */
export async function writeRejectsFile(
  ledger: Ledger,
  job: Job,
  folder: string,
  log: Logger,
): Promise<string | undefined> {
  const file = await rejectsFileOf(ledger, job);
  if (!file) return undefined;
  const path = join(folder, file.name);
  try {
    await removeDeadPartFiles(folder);
    if (!existsSync(path)) await writeWhole(path, file.content);
    return path;
  } catch (error) {
    log.warn(`${path} cannot be written (${messageOf(error)}); "accession jobs ${shortId(job.id)}" tries again`);
    return undefined;
  }
}

function endingOf({ original, position }: Rejected): string {
  return rejectsSuffix(position.toDelete === true) + rejectsLayout(original.syntax).extension;
}

function needsOwnFile({ original, position }: Rejected): boolean {
  return rejectsLayout(original.syntax, position.wholeEntry).oneFileEach;
}

async function* joined(syntax: Syntax, rows: AsyncIterable<Rejected>): AsyncIterable<Uint8Array> {
  const { opening, separator, closing, hasHeader } = rejectsLayout(syntax);
  let before = opening;
  let header: Buffer | undefined;
  for await (const { original } of rows) {
    const bytes = Buffer.from(original.bytes);
    const from = header?.equals(bytes.subarray(0, header.length)) ? header.length : 0;
    if (hasHeader) header = bytes.subarray(0, bytes.indexOf('\n') + 1);
    yield Buffer.concat([Buffer.from(before), bytes.subarray(from)]);
    before = separator;
  }
  yield Buffer.from(closing);
}

async function* alone({ bytes }: Original): AsyncIterable<Uint8Array> {
  yield bytes;
}

/** The part of a delivery's name that is safe in any folder, archive or HTTP header. */
function stemOf(name: string | null): string {
  const stem = (name ?? '').replace(/^.*(\/| › )/s, '').replace(/(\.tar)?\.\w+$/, '');
  return (
    stem
      .replace(/[^\p{L}\p{M}\p{N}_]+/gu, '-')
      .replace(/^-|-$/g, '')
      .slice(0, 50)
      .toWellFormed() || 'job'
  );
}
