/*
 * A create that is sent twice makes two records. So before each create, the link notes Koha's highest id. If the answer
 * is lost, or the process dies, the record is looked for above that id until Koha can no longer be at work on the
 * request. Only if it has not appeared by then is it sent again.
 */
import type { MarcRecord } from '@accession/records';
import { pause } from '@accession/service';
import { NotReached } from '../../http.ts';
import { type Answer, type Context, DestinationFault } from '../../kind.ts';
import { type KohaApi, TRIES } from './api.ts';
import { fingerprintOf } from './fields.ts';
import type { KohaIndex } from './koha-index.ts';
import type { Link, Links } from './links.ts';

const LOOK_AGAIN_MS = 1000;

export class Creates {
  readonly #api: KohaApi;
  readonly #index: KohaIndex;
  readonly #links: Links;
  readonly #context: Context;
  readonly #timeoutMs: number;

  constructor(api: KohaApi, index: KohaIndex, links: Links, context: Context, timeoutMs: number) {
    this.#api = api;
    this.#index = index;
    this.#links = links;
    this.#context = context;
    this.#timeoutMs = timeoutMs;
  }

  /** Gives Koha's id for the new record, or the reason why there is none. */
  async create(id: string, record: MarcRecord): Promise<number | Answer> {
    const sent = record.fields.map(fingerprintOf);
    for (let tries = 1; ; tries++) {
      const after = this.#index.highestId;
      await this.#links.set(id, { sent, creating: { after, until: Date.now() + this.#timeoutMs } });
      const written = await this.#api.create(record).catch((error) => this.#noteLostAnswer(error, id, sent, after));
      // Only where Koha has ended the request can we trust at once that the record is absent.
      const until = written.is === 'lost' ? Date.now() + this.#timeoutMs : 0;
      const isInDoubt = written.is === 'lost' || written.is === 'failed';
      const given = written.is === 'done' ? written.kohaId : undefined;
      const kohaId = isInDoubt ? await this.#lookFor(id, { after, until }) : given;
      await this.#links.set(id, kohaId === undefined ? undefined : { kohaId, sent });
      if (kohaId !== undefined) {
        this.#index.highestId = Math.max(after, kohaId);
        return kohaId;
      }
      const reason = 'reason' in written ? written.reason : 'Koha answered 404';
      if (!isInDoubt || tries === TRIES) return { status: written.is === 'lost' ? 'unknown' : 'rejected', reason };
    }
  }

  /** Finds out what became of a create that an earlier send left in doubt, if there is one. Gives the record's link. */
  async settle(id: string): Promise<Link> {
    const { creating, ...link } = await this.#links.get(id);
    if (!creating) return link;
    const kohaId = await this.#lookFor(id, this.#context.dryRun ? { ...creating, until: 0 } : creating);
    const settled = kohaId === undefined ? {} : { ...link, kohaId };
    await this.#links.set(id, settled);
    return settled;
  }

  async #noteLostAnswer(
    error: unknown,
    id: string,
    sent: readonly string[],
    after: number,
  ): Promise<{ is: 'lost'; reason: string }> {
    const creating = { after, until: Date.now() + this.#timeoutMs };
    await this.#links.set(id, error instanceof NotReached ? undefined : { sent, creating });
    if (error instanceof NotReached || !(error instanceof DestinationFault)) throw error;
    return { is: 'lost', reason: error.message };
  }

  async #lookFor(id: string, { after, until }: NonNullable<Link['creating']>): Promise<number | undefined> {
    // The wait is capped, since the clock may have been set back after `until` was noted.
    const end = performance.now() + Math.min(until - Date.now(), this.#timeoutMs);
    for (;;) {
      const left = end - performance.now();
      const found = await this.#index.search(id, Math.min(after, this.#index.highestId));
      if (found || left <= 0) return found?.kohaId;
      await pause(Math.min(left, LOOK_AGAIN_MS), this.#context.signal);
    }
  }
}
