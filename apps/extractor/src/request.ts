import { basename, isAbsolute, relative, sep } from 'node:path';
import { BadDelivery } from '@accession/archives';
import { sourceKey } from '@accession/decisions';
import { CATALOGUE, isForCatalogue, type JobRequest } from '@accession/jobs';

const FOLDER_MEANINGS = new Map<string, Partial<JobRequest>>([
  ['complete', { complete: true }],
  ['delete', { operation: 'DELETE' }],
]);

/**
 * Folder names that were probably meant as one of those two. "Business Source Complete" is a package, and does not fit.
 */
const NEAR_MISSES = {
  complete: /^\P{L}*complet\p{L}*\P{L}*$/iu,
  delete: /^\P{L}*dels?\P{L}*$|(?<!\p{L})(to)?(delet\p{L}*|remov(e[ds]?|als?)|withdraw(n|als?)?)(?!\p{L})/iu,
};

/** What was asked for, with what the inbox's folders say: `<source>/`, and below it `complete/` or `delete/`. */
export function requestFor(path: string, inbox: string, asked: Partial<JobRequest>): JobRequest {
  const folders = foldersBelow(inbox, path);
  refuseNearMiss(basename(path), folders);
  const meaning = FOLDER_MEANINGS.get(folders[1]?.toLowerCase() ?? '');
  const request = withDefaults({ ...asked, source: sourceFor(path, inbox, asked), ...meaning });
  const refusal = whyRefused(request);
  if (refusal) throw new BadDelivery(`${basename(path)}: ${refusal}`);
  return request;
}

/** Taken for a plain folder, `deletes/` would load the very records that were meant to go. */
function refuseNearMiss(name: string, folders: readonly string[]): void {
  const [source = '', subfolder = ''] = folders;
  for (const [meant, pattern] of Object.entries(NEAR_MISSES)) {
    if (pattern.test(source)) {
      throw new BadDelivery(
        `${name} lies in inbox/${source}/, which names no source: expected inbox/SOURCE/${meant}/, like inbox/default/${meant}/`,
      );
    }
    if (subfolder.toLowerCase() === meant || !folders.some((folder) => pattern.test(folder))) continue;
    const purpose = meant === 'delete' ? 'holds records to delete' : 'holds all of the source’s records';
    throw new BadDelivery(
      `${name} lies in inbox/${folders.join('/')}/, which is not clear: move it to inbox/${source}/${meant}/ if it ${purpose}, and otherwise to inbox/${source}/`,
    );
  }
}

/** Deliveries with the same key must be taken in order. */
export function orderKeyOf(path: string, inbox: string, asked?: Partial<JobRequest>): string {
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

/** Fills in the defaults of a plain import into the catalogue. */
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
