/*
 * Another system knows a record by its 001 or its IRI alone. So two records that Accession keeps apart, by their source
 * or their 003, can be one record there. This file finds such clashes before the change files are written.
 */
import { UsageError } from '@accession/config';
import { type Feed, searchName } from '@accession/jobs';
import { kindInId, type RecordKey } from '@accession/records';
import { CurrentVersions } from './current-versions.ts';
import type { NetChanges } from './net-changes.ts';

export function idInOtherSystems({ format, id }: RecordKey): string {
  return JSON.stringify(format === 'marc' ? [kindInId(id), searchName(id)] : [id]);
}

/**
 * Throws a `UsageError` where the changes of one source would spoil a record of another. Within a source, it drops the
 * deletion of a record that is still held under the same 001, with or without its 003.
 */
export async function resolveIdClashes(
  changes: NetChanges,
  sources: readonly string[],
  { feed, scratch, signal }: { feed: Feed; scratch: string; signal?: AbortSignal },
): Promise<void> {
  const [first, second] = changes.firstClashBetweenSources() ?? [];
  if (first && second)
    throw clashError(`the sources "${first.source}" and "${second.source}" have both changed ${first.id}`);
  if (changes.count('marc', ['deleted']) + changes.count('rdf', ['deleted']) === 0) return;

  const current = await CurrentVersions.open(scratch);
  try {
    await current.read(feed, { after: 0, until: changes.lastPosition }, signal);
    for await (const held of current.list()) {
      for (const gone of sources.includes(held.source) ? changes.deletionsKnownAs(idInOtherSystems(held)) : []) {
        if (gone.source !== held.source) {
          throw clashError(`the source "${gone.source}" has deleted ${gone.id}, which "${held.source}" still supplies`);
        }
        if (gone.id !== held.id && [gone.id, held.id].includes(searchName(held.id))) changes.drop(gone);
      }
    }
  } finally {
    current.close();
  }
}

function clashError(fault: string): UsageError {
  return new UsageError(
    `${fault}, and one set of files cannot tell the two records apart. Run "accession changes" once for each source, with its own jobs`,
  );
}
