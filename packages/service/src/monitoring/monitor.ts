import { withDeadline } from '../waiting.ts';
import { gauge, type Metric } from './metrics.ts';

export interface MonitorReply {
  readonly status: 200 | 503;
  readonly type: string;
  readonly body: string;
}

type Question<T> = () => Promise<T | undefined>;

const ANSWER_MS = 3000;

/** The answers to `/health` and `/metrics`. They hold no text from users, except the names of files in config/. */
export class Monitor {
  readonly #servers = new Map<string, Question<true>>();
  readonly #metrics: Question<string>[] = [];

  constructor() {
    const isHealthy = async (): Promise<number> => Number((await this.#silentServers()).length === 0);
    this.#metrics.push(() => gauge('accession_healthy', 'Whether all its servers answer.', isHealthy).text());
    this.add(gauge('process_resident_memory_bytes', 'Memory in use.', async () => process.memoryUsage.rss()));
  }

  /** The service is waiting for this server whenever the probe fails or is late. */
  watch(server: string, probe: () => Promise<unknown>): void {
    const ask = (): Promise<true> => probe().then(() => true);
    this.#servers.set(server, withAnswerDeadline(ask));
  }

  add(...metrics: readonly Metric[]): void {
    this.#metrics.push(...metrics.map((metric) => withAnswerDeadline(() => metric.text())));
  }

  async health({ isStarting = false } = {}): Promise<MonitorReply> {
    const silent = await this.#silentServers();
    const status = silent.length > 0 ? `waiting for ${silent.join(' and ')}` : isStarting ? 'starting' : 'ok';
    return { status: status === 'ok' ? 200 : 503, type: 'application/json', body: JSON.stringify({ status }) };
  }

  /** A metric whose server does not answer is left out, and the others are still told. */
  async metrics(): Promise<MonitorReply> {
    const texts = await Promise.all(this.#metrics.map((ask) => ask()));
    return { status: 200, type: 'text/plain; version=0.0.4; charset=utf-8', body: texts.join('') };
  }

  async #silentServers(): Promise<string[]> {
    const servers = [...this.#servers];
    const names = await Promise.all(servers.map(async ([name, ask]) => ((await ask()) ? [] : [name])));
    // A service that is starting may have gone on to its next server meanwhile.
    return this.#servers.size > servers.length ? this.#silentServers() : names.flat();
  }
}

/**
 * Gives `undefined` for an answer that fails or is late. A server that is away keeps its callers waiting, so it gets
 * no second question until it has answered the first.
 */
function withAnswerDeadline<T>(ask: () => Promise<T>): Question<T> {
  let answer: Promise<T | undefined> | undefined;
  return () => {
    if (answer) return answer;
    const asking = ask().finally(() => {
      answer = undefined;
    });
    answer = withDeadline(asking, ANSWER_MS, 'the answer').catch(() => undefined);
    return answer;
  };
}
