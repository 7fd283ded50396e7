/*
 * A load is a POST that starts a process, and GETs until that process has ended. Sending an UPDATE twice does no
 * harm, but a CREATE or a FIX must never go twice. So wherever we cannot tell what became of a POST (its answer was
 * lost, we crashed before storing the process's id, or the server has forgotten the process) an UPDATE is sent once
 * more, and the others are unknown.
 */
import type { Failure, LedgerRow, LoadProcess, LoadResult } from '@accession/jobs';
import type { Logger } from '@accession/logger';
import { messageOf, pause } from '@accession/service';
import { unloaded } from '../rows.ts';
import { type Loading, TargetUnavailable } from '../target.ts';
import { Calls, UnsafeValue } from './calls.ts';
import { type Answer, send } from './http.ts';
import { loaderResult, readEnded, rowsAfter } from './results.ts';
import type { RecordLoadSettings } from './settings.ts';

const FIRST_POLL_WAIT_MS = 2;
const LONGEST_POLL_WAIT_MS = 1000;
/** Melinda's HTTP service aborts a prio job that has not been touched for a minute. */
const TOUCH_EVERY_MS = 10_000;

/** What a proxy before the server says in place of 503. */
const TRY_LATER = [408, 429];

type Attempt = LoadResult | { readonly doubt: string };

/** One chunk on its way through record-load-api. */
export class ChunkLoad {
  readonly #settings: RecordLoadSettings;
  readonly #log: Logger;
  readonly #loading: Loading;
  readonly #rows: readonly LedgerRow[];
  readonly #calls: Calls;
  #untouched: boolean;

  /** `rows` are those of the plan that are to be sent. The result has one for each. */
  constructor(settings: RecordLoadSettings, log: Logger, loading: Loading, rows: readonly LedgerRow[]) {
    this.#settings = settings;
    this.#log = log;
    this.#loading = loading;
    this.#rows = rows;
    this.#calls = new Calls(settings, loading.job, loading.plan.part);
    this.#untouched = !loading.inDoubt;
  }

  async run(): Promise<LoadResult> {
    try {
      let attempt = await (this.#loading.inDoubt ? this.#resume() : this.#start());
      if ('doubt' in attempt && this.#loading.plan.part === 'UPDATE') attempt = await this.#start();
      if (!('doubt' in attempt)) return attempt;
      const reason = `${attempt.doubt}, so the record may or may not be loaded; it is not sent again`;
      return { rows: this.#rows.map((row) => unloaded(row, 'unknown', reason)) };
    } catch (error) {
      if (error instanceof UnsafeValue) return this.#failJob({ status: 400, message: error.message });
      throw error;
    }
  }

  async #resume(): Promise<Attempt> {
    const { process } = this.#loading.plan;
    return process
      ? this.#follow(process)
      : { doubt: 'an importer stopped while it sent the chunk to record-load-api' };
  }

  async #start(): Promise<Attempt> {
    const call = this.#calls.start(this.#rows);
    await this.#loading.renewLease();
    const answer = await send(call);
    if (isTurnedAway(answer)) return this.#turnedAway(answer);
    this.#untouched = false;
    const process = answer.status === 200 ? readProcess(answer.body) : undefined;
    if (!process) return { doubt: `${describe(answer)} when the chunk was sent, and named no process` };
    // The load is under way, so it is followed while its process is being stored, and also if that fails.
    const kept = this.#loading.keepProcess(process).catch((error) => {
      this.#log.warn({ job: this.#loading.job.id }, `process ${process.processId} is not stored: ${messageOf(error)}`);
    });
    this.#loading.onceStored(() => kept);
    try {
      const attempt = await this.#follow(process);
      // A second try names another process, which must be stored after this one.
      if ('doubt' in attempt) await kept;
      return attempt;
    } catch (error) {
      // Whoever takes the chunk up again, perhaps this importer at once, needs the process.
      await kept;
      throw error;
    }
  }

  async #follow(process: LoadProcess): Promise<Attempt> {
    const answer = await this.#waitFor(process);
    if (answer.status === 404) return { doubt: `record-load-api no longer knows process ${process.processId}` };
    if (answer.status !== 200 && answer.status !== 409 && answer.status !== 406) return this.#turnedAway(answer);

    const { part } = this.#loading.plan;
    try {
      const ended = readEnded(answer.status, answer.body, this.#calls.library, part);
      const loader = loaderResult(process, this.#rows.length, ended, this.#settings.KEEP_LOAD_PROCESS_RESULTS);
      this.#loading.onceStored(() => this.#clear(process));
      return { rows: rowsAfter(part, this.#rows, ended), loader };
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
  #turnedAway(answer: Answer): LoadResult {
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
    // Someone is waiting for the answer to another producer's prio job.
    if (job.producer && job.priority === 'prio') return this.#failJob({ status: 503, message });
    throw new TargetUnavailable(message, { untouched, retryAfterMs: this.#settings.ERROR_503_WAIT_TIME });
  }

  #failJob(failure: Failure): LoadResult {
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
function isTurnedAway({ status }: Answer): boolean {
  return typeof status === 'number' ? status === 503 || (status >= 300 && status < 500) : status === 'unreached';
}

function isWrongAddress(status: number): boolean {
  return status < 400 || status === 404 || status === 405;
}

function readProcess(body: string): LoadProcess | undefined {
  try {
    const { processId, loaderProcessId, pLogFile, pRejectFile } = JSON.parse(body);
    if (processId === undefined || typeof loaderProcessId !== 'string') return undefined;
    return { processId, loaderProcessId, pLogFile: pLogFile || null, pRejectFile: pRejectFile || null };
  } catch {
    return undefined;
  }
}

function describe(answer: Answer): string {
  if (typeof answer.status === 'number') return `record-load-api answered ${answer.status}`;
  return `record-load-api ${answer.status === 'lost' ? 'did not answer' : 'cannot be reached'} (${answer.reason})`;
}
