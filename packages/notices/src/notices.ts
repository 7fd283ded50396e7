/*
 * A notice is first written to an outbox in the job store, which is all that the work waits for. Every process that has
 * NOTIFY_URL looks each second for jobs that have ended badly, and for notices in the outbox. It adds and sends them under
 * one lease, so only one process sends each. A notice leaves the outbox after it is sent: a kill between the two is the
 * one case in which it comes twice.
 */
import { randomUUID } from 'node:crypto';
import { parsed, type Settings, setting, url } from '@accession/config';
import { type JobStore, Lease } from '@accession/jobs';
import type { Logger } from '@accession/logger';
import { messageOf, pause, withDeadline } from '@accession/service';
import { newsOfJobs, saveJobsSeen, startLookingAtJobs } from './job-notices.ts';
import { messageFor } from './message.ts';
import { addNotice, isOutdated, removeNotice, waitingNotices } from './outbox.ts';
import { post } from './post.ts';

const webAddress = url('https', 'http');

export const noticeSettings = {
  NOTIFY_URL: setting(
    parsed(webAddress.expected, (text) => (webAddress.parse(text) ? new URL(text) : undefined)),
    {
      about: 'A webhook of Slack or Teams, which is told when a fetch, a job or a send fails or rejects records.',
      example: 'https://hooks.example.org/services/SECRET',
      secret: true,
    },
  ),
};

const LEASE = 'notices';
const LEASE_SECONDS = 30;
const POLL_MS = 1000;
const CLOSING_MS = 3000;
const FIRST_WAIT_MS = 5000;
const LONGEST_WAIT_MS = 300_000;

interface Adapters {
  readonly jobs: JobStore;
  readonly log: Logger;
}

/** From now until `close`, jobs get their notices with no further call. Without NOTIFY_URL, nothing is told. */
export async function openNotices(adapters: Adapters, settings: Settings<typeof noticeSettings>): Promise<Notices> {
  if (settings.NOTIFY_URL) await startLookingAtJobs(adapters.jobs);
  return new Notices(adapters, settings.NOTIFY_URL);
}

/** No method throws, and only `close` waits for the webhook. */
export class Notices {
  readonly #jobs: JobStore;
  readonly #log: Logger;
  readonly #url: URL | undefined;
  readonly #closing = new AbortController();
  readonly #outOfTime = new AbortController();
  readonly #watching: Promise<void> | undefined;
  #waitMs = 0;
  #nextTryAt = 0;

  constructor({ jobs, log }: Adapters, webhook: URL | undefined) {
    this.#jobs = jobs;
    this.#log = log;
    this.#url = webhook;
    this.#watching = webhook && this.#watch(webhook);
  }

  get hasWebhook(): boolean {
    return this.#url !== undefined;
  }

  /** For something that happens once, such as the rejects of one send. */
  async tell(text: string): Promise<void> {
    if (this.#url) await this.#add(text).catch((error) => this.#warn(error));
  }

  /**
   * For a failure that is tried again. It is told once, and not again until `endTrouble` has been called for the subject,
   * such as "fetch gpo". The caller holds the lease on that work.
   */
  async tellTrouble(subject: string, text: string): Promise<void> {
    const { facts } = this.#jobs;
    try {
      if (!this.#url || (await facts.get(troubleFact(subject)))) return;
      await this.#add(text);
      await facts.set(troubleFact(subject), true);
    } catch (error) {
      this.#warn(error);
    }
  }

  async endTrouble(subject: string): Promise<void> {
    const { facts } = this.#jobs;
    try {
      if (await facts.get(troubleFact(subject))) await facts.remove(troubleFact(subject));
    } catch (error) {
      this.#warn(error);
    }
  }

  /** Gives what is waiting three seconds to go out. The rest is left for the next process. */
  async close(): Promise<void> {
    if (!this.#watching) return;
    this.#closing.abort();
    const timer = setTimeout(() => this.#outOfTime.abort(), CLOSING_MS);
    await withDeadline(this.#watching, CLOSING_MS + POLL_MS, 'the job store').catch((error) => this.#warn(error));
    clearTimeout(timer);
  }

  async #watch(webhook: URL): Promise<void> {
    for (let isLast = false; !isLast; await pause(POLL_MS, this.#closing.signal)) {
      isLast = this.#closing.signal.aborted;
      if (performance.now() < this.#nextTryAt) continue;
      try {
        await this.#sendWhatIsDue(webhook);
        this.#waitMs = 0;
      } catch (error) {
        if (error !== this.#outOfTime.signal.reason) this.#warn(error);
        this.#waitMs = Math.min(this.#waitMs * 2 || FIRST_WAIT_MS, LONGEST_WAIT_MS);
        this.#nextTryAt = performance.now() + this.#waitMs;
      }
    }
  }

  async #sendWhatIsDue(webhook: URL): Promise<void> {
    const [jobs, { facts }, { signal }] = [this.#jobs, this.#jobs, this.#outOfTime];
    if (!(await newsOfJobs(jobs)) && (await waitingNotices(facts)).length === 0) return;
    const lease = await Lease.waitFor(jobs.leases, LEASE, LEASE_SECONDS, signal);
    try {
      const news = await newsOfJobs(jobs);
      for (const notice of news?.notices ?? []) await addNotice(facts, notice);
      if (news) await saveJobsSeen(jobs, news.seen);
      for (const notice of await waitingNotices(facts)) {
        signal.throwIfAborted();
        await lease.keepFresh();
        const fault = isOutdated(notice) ? undefined : await post(webhook, messageFor(webhook, notice.text), signal);
        if (fault?.isWorthRetrying) throw new Error(`${fault.reason}; the notice is kept for a later try`);
        if (fault) this.#warn(`${fault.reason}; this notice is not tried again: ${notice.text}`);
        await removeNotice(facts, notice);
      }
    } finally {
      await lease.release();
    }
  }

  #add(text: string): Promise<void> {
    return addNotice(this.#jobs.facts, { id: randomUUID(), text, at: new Date().toISOString() });
  }

  #warn(error: unknown): void {
    this.#log.warn(`sending a notice to NOTIFY_URL failed: ${messageOf(error)}`);
  }
}

function troubleFact(subject: string): string {
  return `trouble with ${subject}`;
}
