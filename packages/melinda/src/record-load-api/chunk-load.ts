/*
 * A load is a POST that starts a process, and GETs until that process has ended. Sending an UPDATE twice does no
 * harm, but a CREATE or a FIX must never go twice. So wherever we cannot tell what became of a POST (its answer was
 * lost, we crashed before storing the process's id, or the server has forgotten the process) an UPDATE is sent once
 * more, and the others are unknown.
 */
import { unloaded } from '@accession/decisions';
import { type Failure, isRequest, type LedgerRow, type Loaded, type Loading, TargetUnavailable } from '@accession/jobs';
import type { Logger } from '@accession/logger';
import { messageOf, pause } from '@accession/service';
import { Calls, type LoadProcess, UnsafeValue } from './calls.ts';
import { type Answer, send } from './http.ts';
import { loaderResult, readEndedProcess, rowsAfter } from './results.ts';
import type { RecordLoadSettings } from './settings.ts';

const FIRST_POLL_WAIT_MS = 2;
const LONGEST_POLL_WAIT_MS = 1000;
/** Melinda's HTTP service aborts a prio job that has not been touched for a minute. */
const TOUCH_EVERY_MS = 10_000;

/** What a proxy before the server says in place of 503. */
const TRY_LATER = [408, 429];

const TOO_OLD = 'record-load-api is too old: like version 1.0.2, it gives no loaderProcessId to ask for a result with';

type Attempt = Loaded | { readonly doubt: string };

/** One chunk on its way through record-load-api. */
export class ChunkLoad {
  readonly #settings: RecordLoadSettings;
  readonly #log: Logger;
  readonly #loading: Loading;
  readonly #rows: readonly LedgerRow[];
  readonly #calls: Calls;
  #untouched: boolean;
  /** Set where the server has shown that no further chunk should be sent to it. */
  stop: TargetUnavailable | undefined;

  /** `rows` are those of the plan that are to be sent. The result has one for each. */
  constructor(settings: RecordLoadSettings, log: Logger, loading: Loading, rows: readonly LedgerRow[]) {
    this.#settings = settings;
    this.#log = log;
    this.#loading = loading;
    this.#rows = rows;
    this.#calls = new Calls(settings, loading.job, loading.plan.part);
    this.#untouched = !loading.inDoubt;
  }

  async run(): Promise<Loaded> {
    try {
      let attempt = await (this.#loading.inDoubt ? this.#resume() : this.#start());
      if ('doubt' in attempt && this.#loading.plan.part === 'UPDATE') {
        await this.#loading.lease.renew();
        attempt = await this.#start();
      }
      return 'doubt' in attempt ? this.#asUnknown(attempt.doubt) : attempt;
    } catch (error) {
      if (error instanceof UnsafeValue) return this.#failJob({ status: 400, message: error.message });
      throw error;
    }
  }

  async #resume(): Promise<Attempt> {
    const process = this.#loading.plan.progress as LoadProcess | undefined;
    return process
      ? this.#follow(process)
      : { doubt: 'an importer stopped while it sent the chunk to record-load-api' };
  }

  async #start(): Promise<Attempt> {
    const answer = await send(this.#calls.start(this.#rows));
    if (isRefusal(answer)) return this.#handleRefusal(answer);
    this.#untouched = false;
    const process = answer.status === 200 ? readProcess(answer.body) : undefined;
    if (!process) return { doubt: `${describe(answer)} when the chunk was sent, and named no process` };
    if (process === 'too old') return this.#serverTooOld();
    // The load is under way, so it is followed while its process is being stored, and also if that fails.
    const storing = this.#loading.keepProgress(process).catch((error) => {
      this.#log.warn({ job: this.#loading.job.id }, `process ${process.processId} is not stored: ${messageOf(error)}`);
    });
    return this.#follow(process).finally(() => storing);
  }

  async #follow(process: LoadProcess): Promise<Attempt> {
    const answer = await this.#waitFor(process);
    if (answer.status === 404) return { doubt: `record-load-api no longer knows process ${process.processId}` };
    if (answer.status !== 200 && answer.status !== 409 && answer.status !== 406) return this.#handleRefusal(answer);

    const { part } = this.#loading.plan;
    try {
      const ended = readEndedProcess(answer.status, answer.body, this.#calls.library, part);
      const report = loaderResult(process, this.#rows.length, ended, this.#settings.KEEP_LOAD_PROCESS_RESULTS);
      return { rows: rowsAfter(part, this.#rows, ended), report, afterCommit: () => this.#clear(process) };
    } catch (error) {
      return { doubt: `the result of process ${process.processId} cannot be read (${messageOf(error)})` };
    }
  }

  async #waitFor(process: LoadProcess): Promise<Answer> {
    let touched = Number.NEGATIVE_INFINITY;
    for (let wait = FIRST_POLL_WAIT_MS; ; wait = Math.min(wait * 1.5, LONGEST_POLL_WAIT_MS)) {
      const answer = await send(this.#calls.poll(process));
      // A kept connection that the server has just closed deserves a second try.
      const again = answer.status === 423 || (answer.status === 'lost' && wait < 3 * FIRST_POLL_WAIT_MS);
      if (!again) return answer;
      await pause(wait);
      if (performance.now() - touched < TOUCH_EVERY_MS) continue;
      await this.#loading.markProcessing();
      touched = performance.now();
    }
  }

  /** The server did not do what it was asked. That stops the importer, holds the job up, or fails the job. */
  #handleRefusal(answer: Answer): Loaded {
    const { job } = this.#loading;
    const untouched = this.#untouched;
    const message = describe(answer);
    if (answer.status === 401 || answer.status === 403) {
      throw new TargetUnavailable(`${message}: check RECORD_LOAD_API_KEY`, { untouched, retryAfterMs: null });
    }
    if (typeof answer.status === 'number' && answer.status < 500 && !TRY_LATER.includes(answer.status)) {
      // A server may well lack the path for fixes, and that must not stop its loads.
      if (this.#loading.plan.part === 'FIX' || !isWrongAddress(answer.status))
        return this.#failJob({ status: answer.status, message });
      throw new TargetUnavailable(`${message}: check RECORD_LOAD_URL and RECORD_LOAD_LOAD_PATH`, {
        untouched,
        retryAfterMs: null,
      });
    }
    // Someone is waiting for the answer to a prio request.
    if (isRequest(job) && job.priority === 'prio') return this.#failJob({ status: 503, message });
    throw new TargetUnavailable(message, { untouched, retryAfterMs: this.#settings.ERROR_503_WAIT_TIME });
  }

  #asUnknown(doubt: string): Loaded {
    const reason = `${doubt}, so the record may or may not be loaded; it is not sent again`;
    return { rows: this.#rows.map((row) => unloaded(row, 'unknown', reason)) };
  }

  /**
   * This chunk was sent and can get no result, and the same would happen to every other. So the importer stops after
   * committing it.
   */
  #serverTooOld(): Loaded {
    const message = `${TOO_OLD}. One chunk was sent, and its records are unknown; upgrade record-load-api and start Accession again, and the rest is loaded`;
    this.stop = new TargetUnavailable(message, { untouched: false, retryAfterMs: Number.POSITIVE_INFINITY });
    return { ...this.#asUnknown(TOO_OLD), afterCommit: () => Promise.reject(this.stop) };
  }

  #failJob(failure: Failure): Loaded {
    const reason = `the job failed: ${failure.message}`;
    const rows = this.#rows.map(
      (row): LedgerRow =>
        this.#untouched ? { ...unloaded(row, 'rejected', reason), notAtFault: true } : unloaded(row, 'unknown', reason),
    );
    return { rows, failure };
  }

  async #clear(process: LoadProcess): Promise<void> {
    const answer = await send(this.#calls.clear(process));
    if (answer.status === 204) return;
    this.#log.warn(
      { job: this.#loading.job.id },
      `the files of process ${process.processId} stay: ${describe(answer)}`,
    );
  }
}

/** Whether a POST has certainly started nothing. */
function isRefusal({ status }: Answer): boolean {
  return typeof status === 'number' ? status === 503 || (status >= 300 && status < 500) : status === 'unreached';
}

function isWrongAddress(status: number): boolean {
  return status < 400 || status === 404 || status === 405;
}

function readProcess(body: string): LoadProcess | 'too old' | undefined {
  try {
    const { processId, loaderProcessId, pLogFile, pRejectFile } = JSON.parse(body);
    if (processId === undefined) return undefined;
    if (typeof loaderProcessId !== 'string') return 'too old';
    return { processId, loaderProcessId, pLogFile: pLogFile || null, pRejectFile: pRejectFile || null };
  } catch {
    return undefined;
  }
}

function describe(answer: Answer): string {
  if (typeof answer.status === 'number') return `record-load-api answered ${answer.status}`;
  return `record-load-api ${answer.status === 'lost' ? 'did not answer' : 'cannot be reached'} (${answer.reason})`;
}
