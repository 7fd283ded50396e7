import { hash } from 'node:crypto';
import { pause } from '@accession/service';
import { NotReached } from '../../http.ts';
import type { Change, Context } from '../../kind.ts';

interface Unanswered {
  /** Of the change that the write was for. */
  readonly digest: string;
  /** Koha may be at work on it until then. */
  readonly until: number;
}

/** An update or a deletion that got no answer may still happen, and would then undo a newer change of its record. */
export class LateWrites {
  readonly #context: Context;
  readonly #timeoutMs: number;

  constructor(context: Context, timeoutMs: number) {
    this.#context = context;
    this.#timeoutMs = timeoutMs;
  }

  /** The same change again need not wait. */
  async outwait(change: Change): Promise<void> {
    const { notes, signal, dryRun } = this.#context;
    const late = await notes.get<Unanswered>(nameOf(change));
    if (!late || late.digest === digestOf(change) || dryRun) return;
    await pause(Math.min(Math.max(late.until - Date.now(), 0), this.#timeoutMs), signal);
    signal.throwIfAborted();
    await notes.set({ [nameOf(change)]: undefined });
  }

  /** Keeps a note of the write until it has its answer. */
  async watch<T>(change: Change, write: () => Promise<T>): Promise<T> {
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
