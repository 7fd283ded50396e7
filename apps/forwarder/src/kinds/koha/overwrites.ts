/*
 * Updates and deletions do no harm when they are repeated. But one that got no answer may still happen in Koha, and
 * would then overwrite a newer change. So each is noted until it is answered, and a newer change of that record waits.
 */
import { hash } from 'node:crypto';
import type { MarcRecord } from '@accession/records';
import { pause } from '@accession/service';
import { NotReached } from '../../http.ts';
import type { Change, Context } from '../../kind.ts';
import { type KohaApi, TRIES, type Written } from './api.ts';
import { isStoredAs } from './fields.ts';
import type { KohaIndex } from './koha-index.ts';

interface Unanswered {
  /** A hash of the change that the write was for. */
  readonly digest: string;
  /** Koha may be at work on it until then. */
  readonly until: number;
}

export class Overwrites {
  readonly #api: KohaApi;
  readonly #index: KohaIndex;
  readonly #context: Context;
  readonly #timeoutMs: number;

  constructor(api: KohaApi, index: KohaIndex, context: Context, timeoutMs: number) {
    this.#api = api;
    this.#index = index;
    this.#context = context;
    this.#timeoutMs = timeoutMs;
  }

  /** Waits until Koha can no longer be at work on an unanswered write of this record. The same change need not wait. */
  async waitOutUnanswered(change: Change): Promise<void> {
    const { notes, signal, dryRun } = this.#context;
    const late = await notes.get<Unanswered>(nameOf(change));
    if (!late || late.digest === digestOf(change) || dryRun) return;
    await pause(Math.min(Math.max(late.until - Date.now(), 0), this.#timeoutMs), signal);
    signal.throwIfAborted();
    await notes.set({ [nameOf(change)]: undefined });
  }

  replace(change: Change, kohaId: number, record: MarcRecord): Promise<Written> {
    const hasWorked = (copy: MarcRecord | undefined): boolean => copy !== undefined && isStoredAs(copy, record);
    return this.#repeatIfFailed(change, kohaId, () => this.#api.replace(kohaId, record), hasWorked);
  }

  async delete(change: Change, kohaId: number): Promise<Written> {
    const written = await this.#repeatIfFailed(
      change,
      kohaId,
      () => this.#api.delete(kohaId),
      (copy) => !copy,
    );
    if (written.is === 'done') await this.#index.noteDeletion(kohaId);
    return written;
  }

  /** Koha may report an error that came after its commit, so the record is read before the write is repeated. */
  async #repeatIfFailed(
    change: Change,
    kohaId: number,
    write: () => Promise<Written>,
    hasWorked: (copy: MarcRecord | undefined) => boolean,
  ): Promise<Written> {
    if (this.#context.dryRun) return { is: 'done', kohaId };
    for (let tries = 1; ; tries++) {
      const written = await this.#noteUntilAnswered(change, write);
      if (written.is !== 'failed') return written;
      if (hasWorked(await this.#api.get(kohaId))) return { is: 'done', kohaId };
      if (tries === TRIES) return written;
    }
  }

  /** Keeps a note of the write until it has its answer. */
  async #noteUntilAnswered<T>(change: Change, write: () => Promise<T>): Promise<T> {
    const { notes } = this.#context;
    const earlier = await notes.get<Unanswered>(nameOf(change));
    const note = (value: Unanswered | undefined): Promise<void> => notes.set({ [nameOf(change)]: value });
    const fromNow = (): Unanswered => ({ digest: digestOf(change), until: Date.now() + this.#timeoutMs });
    await note(fromNow());
    const answer = await write().catch(async (error) => {
      await note(error instanceof NotReached ? earlier : fromNow());
      throw error;
    });
    await note(earlier);
    return answer;
  }
}

function nameOf({ id }: Change): string {
  return `unanswered ${id}`;
}

function digestOf(change: Change): string {
  return change.action === 'delete' ? 'delete' : hash('sha256', change.body, 'base64url');
}
