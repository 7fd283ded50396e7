import { basename, isAbsolute, relative, sep } from 'node:path';
import { BadDelivery } from '@accession/archives';
import { sourceKey } from '@accession/decisions';
import { CATALOGUE, isForCatalogue, type JobRequest } from '@accession/jobs';

const FOLDER_MEANINGS = new Map<string, Partial<JobRequest>>([
  ['complete', { complete: true }],
  ['delete', { operation: 'DELETE' }],
]);

/** What was asked for, with what the inbox's folders say: `<source>/`, and below it `complete/` or `delete/`. */
export function requestFor(path: string, inbox: string, asked: Partial<JobRequest>): JobRequest {
  const [source = '', subfolder = ''] = foldersBelow(inbox, path);
  // Taken for a source, `inbox/delete/` would load the very records that were meant to go.
  if (FOLDER_MEANINGS.has(source.toLowerCase())) {
    throw new BadDelivery(
      `${basename(path)} lies in inbox/${source}/, which names no source: expected inbox/SOURCE/${source}/, like inbox/default/${source}/`,
    );
  }
  const meaning = FOLDER_MEANINGS.get(subfolder.toLowerCase());
  const request = withDefaults({ ...asked, source: sourceFor(path, inbox, asked), ...meaning });
  const refusal = whyRefused(request);
  if (refusal) throw new BadDelivery(`${basename(path)}: ${refusal}`);
  return request;
}

/** The same for all deliveries that must keep their order. */
export function lineOf(path: string, inbox: string, asked?: Partial<JobRequest>): string {
  return sourceKey(sourceFor(path, inbox, asked));
}

function sourceFor(path: string, inbox: string, asked: Partial<JobRequest> = {}): string {
  return asked.source ?? (foldersBelow(inbox, path)[0] || 'default');
}

/** Gives `undefined` for a file that lies elsewhere. */
export function pathBelow(inbox: string, path: string): string | undefined {
  const below = relative(inbox, path);
  return below.split(sep)[0] === '..' || isAbsolute(below) ? undefined : below;
}

function foldersBelow(inbox: string, path: string): string[] {
  return pathBelow(inbox, path)?.split(sep).slice(0, -1) ?? [];
}

/** What is left out is as for a plain import into the catalogue. */
export function withDefaults(asked: Partial<JobRequest>): JobRequest {
  return {
    source: asked.source ?? 'default',
    target: asked.target ?? CATALOGUE,
    priority: asked.priority ?? 'bulk',
    operation: asked.operation ?? 'UPSERT',
    replace: asked.replace ?? false,
    complete: asked.complete ?? false,
    allow: asked.allow ?? [],
    encoding: asked.encoding,
    dryRun: asked.dryRun ?? false,
  };
}

export function whyRefused({ target, operation, complete }: JobRequest): string | undefined {
  if (!isForCatalogue({ target }) && (complete || (operation !== 'CREATE' && operation !== 'UPDATE'))) {
    return `records go to ${target}, which can only create or update them, and cannot delete`;
  }
  return complete && operation !== 'UPSERT' ? `a complete delivery cannot go with ${operation}` : undefined;
}
