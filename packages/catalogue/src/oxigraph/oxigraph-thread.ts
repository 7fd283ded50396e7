import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { messageOf } from '@accession/service';
import { RequestRefused } from '../sparql/store.ts';

interface Operations {
  load(quads: string): undefined;
  update(text: string): undefined;
  size(): number;
  query(text: string, isUnion: boolean): string;
}

/** An empty Oxigraph store in a worker. It takes one call at a time. */
export class OxigraphThread {
  readonly #worker = new Worker(new URL('./oxigraph-worker.js', import.meta.url), { execArgv: [] });

  async call<Name extends keyof Operations>(
    signal: AbortSignal | undefined,
    ...message: [Name, ...Parameters<Operations[Name]>]
  ): Promise<ReturnType<Operations[Name]>> {
    this.#worker.postMessage(message);
    const [reply] = await once(this.#worker, 'message', { signal }).catch((error: unknown) => {
      signal?.throwIfAborted();
      throw new Error(`the embedded SPARQL engine stopped: ${messageOf(error)}`, { cause: error });
    });
    if ('refusal' in reply) throw new RequestRefused(`the embedded catalogue answered: ${reply.refusal}`);
    return reply.value;
  }

  async stop(): Promise<void> {
    await this.#worker.on('error', () => {}).terminate();
  }
}
