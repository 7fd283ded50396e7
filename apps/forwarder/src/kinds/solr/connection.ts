/*
 * A write to Solr replaces the document, so a change in doubt is simply sent again.
 *
 * Every write follows a look-up, and names the version that the look-up saw. So it cannot replace a document that is
 * not ours, and a request that Solr takes up late, after a stall, cannot undo a newer one.
 *
 * Solr stops an update at the first document that it refuses, and does not always name it. The changes are then
 * halved until that document stands alone.
 */
import type { Answer, Batch, Change, Connection, Context } from '../../kind.ts';
import type { HeldDocument, Refusal, SolrCore } from './core.ts';

const NOT_OURS: Answer = {
  status: 'rejected',
  reason: 'Solr has a document with this id that Accession did not send, and it is left as it is',
};
/** As a version, it says that there must be no such document. */
const ABSENT = '-1';
const CONFLICT = 409;
const SERVER_ERROR = 500;

export class SolrConnection implements Connection {
  readonly #core: SolrCore;
  readonly #context: Context;

  constructor(core: SolrCore, context: Context) {
    this.#core = core;
    this.#context = context;
  }

  async send({ changes }: Batch): Promise<Answer[]> {
    const answers = await this.#apply(changes);
    // A core without an update log forgets in a crash what it has not committed.
    await this.#core.commit({ openSearcher: false });
    return answers;
  }

  async preview(changes: readonly Change[]): Promise<Answer[]> {
    const held = await this.#core.lookUp(changes.map(({ id }) => id));
    return changes.map(({ id }) => answerFor(id, held));
  }

  async lacks(ids: readonly string[]): Promise<string[]> {
    const held = await this.#core.lookUp(ids);
    return ids.filter((id) => !held.has(id));
  }

  finish(): Promise<void> {
    return this.#core.commit({ openSearcher: true });
  }

  async #apply(changes: readonly Change[], triesLeft = 2): Promise<Answer[]> {
    const held = await this.#core.lookUp(changes.map(({ id }) => id));
    const ours = changes.filter(({ id }) => held.get(id)?.isOurs !== false);
    const refusal = await this.#write(ours, held);
    if (!refusal) return changes.map(({ id }) => answerFor(id, held));

    // If Solr cannot commit either, the fault is not a document's, and this throws.
    if (refusal.status === SERVER_ERROR) await this.#core.commit({ openSearcher: false });
    if (changes.length > 1) {
      const half = Math.ceil(changes.length / 2);
      return [...(await this.#apply(changes.slice(0, half))), ...(await this.#apply(changes.slice(half)))];
    }
    const mayPass = refusal.status === CONFLICT || refusal.status === SERVER_ERROR;
    if (mayPass && triesLeft > 0) return this.#apply(changes, triesLeft - 1);
    return [{ status: mayPass ? 'unknown' : 'rejected', reason: `Solr refused it: ${refusal.reason}` }];
  }

  async #write(changes: readonly Change[], held: ReadonlyMap<string, HeldDocument>): Promise<Refusal | undefined> {
    const deletions: string[] = [];
    const documents: string[] = [];
    for (const change of changes) {
      const version = held.has(change.id) ? held.get(change.id)?.version : ABSENT;
      const id = JSON.stringify(change.id);
      if (change.action !== 'delete') documents.push(withVersion(change.body, version));
      // While Solr replays its log, a look-up misses documents that are there. So what seems absent is deleted too.
      else deletions.push(version && version !== ABSENT ? withVersion(`{"id":${id}}`, version) : id);
    }
    await this.#context.keepLease();
    const refusal = deletions.length > 0 ? await this.#core.delete(deletions) : undefined;
    return refusal ?? (documents.length > 0 ? this.#core.add(documents) : undefined);
  }
}

function answerFor(id: string, held: ReadonlyMap<string, HeldDocument>): Answer {
  return held.get(id)?.isOurs === false ? NOT_OURS : { status: 'stored', remoteId: id };
}

function withVersion(json: string, version: string | undefined): string {
  return version ? `${json.slice(0, -1)},"_version_":${version}}` : json;
}
