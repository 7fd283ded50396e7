import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Catalogue } from '@accession/catalogue';
import { dataFolder } from '@accession/disk';
import type { JobStore } from '@accession/jobs';
import type { Logger } from '@accession/logger';
import { readPublishing } from '@accession/publishing';
import { pause } from '@accession/service';
import { whyOutOfStep } from '@accession/stores';
import { currentState, fileVersionIn, notePublishing, type PublicState, type StateQuery } from './editions.ts';
import { catchUp } from './headers/catch-up.ts';
import { HeaderIndex } from './headers/header-index.ts';
import { domainOf } from './identifiers.ts';
import { envelope } from './protocol/envelope.ts';
import type { Repository } from './protocol/repository.ts';
import { type OaiRequest, type ProtocolError, parseRequest } from './protocol/request.ts';
import { identify, lookUp } from './protocol/verbs.ts';
import type { OaiSettings } from './settings.ts';

export interface OaiAdapters {
  readonly jobs: JobStore;
  /** There is none before the first job. */
  catalogue(): Promise<Catalogue | undefined>;
  readonly log: Logger;
}

export type Answer =
  | { readonly kind: 'xml'; readonly xml: string }
  | { readonly kind: 'not offered'; readonly reason: string }
  | { readonly kind: 'later'; readonly reason: string; readonly seconds: number };

const WATCH_MS = 1000;
/** How long a request waits for the index. */
const PATIENCE_MS = 5000;

const NO_CATALOGUE: Repository['catalogue'] = { get: async () => [], find: async () => [] };
const CATCHING_UP: Answer = { kind: 'later', reason: 'the list of records is being brought up to date', seconds: 5 };
const OUT_OF_STEP: Answer = {
  kind: 'later',
  reason: "the catalogue is not ready; the server's log says why",
  seconds: 60,
};

/** Answers OAI-PMH requests. Its index is made at the first request that needs one. */
export class OaiProvider {
  readonly #adapters: OaiAdapters;
  readonly #settings: OaiSettings;
  readonly #patienceMs: number;
  readonly #closing = new AbortController();
  #watching: Promise<void> | undefined;
  #lastStateQuery: Promise<unknown> = Promise.resolve();
  #indexing: Promise<HeaderIndex> | undefined;
  #index: HeaderIndex | undefined;

  constructor(adapters: OaiAdapters, settings: OaiSettings, patienceMs = PATIENCE_MS) {
    this.#adapters = adapters;
    this.#settings = settings;
    this.#patienceMs = patienceMs;
  }

  /** From now on, a change of publish.yaml is noted also while no harvester asks. */
  watchPublishing(): void {
    this.#watching ??= this.#watchFile();
  }

  /** Throws a `UsageError` if publish.yaml is wrong. */
  async answer(parameters: URLSearchParams): Promise<Answer> {
    const { base, contact, title } = (await readPublishing(this.#settings)).file ?? {};
    if (!base || !contact) {
      const missing = [!base && '"base"', !contact && '"contact"'].filter(Boolean).join(' and ');
      return { kind: 'not offered', reason: `OAI-PMH needs ${missing} in config/publish.yaml` };
    }
    const request = parseRequest(parameters);
    // A list that has begun need not chase a running job: what it lacks will have a later datestamp.
    const wantsHead = 'verb' in request && request.verb !== 'Identify' && request.resumptionToken === undefined;
    const state = await this.#currentState({ wantsHead, domain: domainOf(base) });
    const { edition, responseDate, earliest = responseDate, domain = domainOf(base) } = state;
    const baseUrl = `${base}oai`;
    const reply = (understood: OaiRequest | undefined, result: string | ProtocolError): Answer => ({
      kind: 'xml',
      xml: envelope({ baseUrl, responseDate }, understood, result),
    });
    if ('code' in request) return reply(undefined, request);
    if (request.verb === 'Identify') {
      return reply(request, identify({ name: title ?? domain, baseUrl, contact, domain, earliest }));
    }

    const index = await this.#indexAt(state);
    if (!index) return CATCHING_UP;
    const { jobs, log } = this.#adapters;
    const catalogue = await this.#adapters.catalogue();
    const repository = { edition, domain, index, pageRecords: this.#settings.OAI_PAGE_RECORDS };
    const result = await lookUp({ ...repository, catalogue: catalogue ?? NO_CATALOGUE }, request);
    // The records that a wrong or missing catalogue lacks would pass for deleted.
    const fault = catalogue
      ? await whyOutOfStep({ jobs, catalogue })
      : index.sources().length > 0 && 'there is no catalogue';
    if (fault) log.warn(`OAI-PMH gives no records, since ${fault}`);
    return fault ? OUT_OF_STEP : reply(request, result);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.allSettled([this.#watching, this.#lastStateQuery, this.#indexing]);
    this.#index?.close();
  }

  /** The calls go one at a time, or this process's requests would wait for each other's lease. */
  #currentState(query: StateQuery): Promise<PublicState> {
    const state = this.#lastStateQuery.then(() =>
      currentState(this.#adapters.jobs, this.#settings, query, this.#closing.signal),
    );
    this.#lastStateQuery = state.catch(() => {});
    return state;
  }

  /** The index, once it has this edition. Gives `undefined` if that takes too long, and the indexing then goes on. */
  async #indexAt({ edition }: PublicState): Promise<HeaderIndex | undefined> {
    const answered = new AbortController();
    const timeUp = setTimeout(this.#patienceMs, undefined, { signal: answered.signal }).catch(() => undefined);
    try {
      for (;;) {
        this.#indexing ??= this.#catchUp().finally(() => {
          this.#indexing = undefined;
        });
        const index = await Promise.race([this.#indexing, timeUp]);
        if (!index || index.progress().edition >= edition.number) return index;
      }
    } finally {
      answered.abort();
    }
  }

  async #catchUp(): Promise<HeaderIndex> {
    const { signal } = this.#closing;
    signal.throwIfAborted();
    try {
      this.#index ??= await HeaderIndex.open(
        join(dataFolder(this.#settings.ACCESSION_DATA).state, 'oai', 'index.sqlite'),
      );
      await catchUp(this.#index, this.#adapters.jobs, signal);
      return this.#index;
    } catch (error) {
      // By now there may be no request left to tell.
      if (!signal.aborted) this.#adapters.log.warn({ err: error }, 'the index of OAI-PMH could not catch up');
      throw error;
    }
  }

  async #watchFile(): Promise<void> {
    const { signal } = this.#closing;
    for (let noted: string | null | undefined; !signal.aborted; await pause(WATCH_MS, signal)) {
      try {
        const version = await fileVersionIn(this.#settings);
        if (version !== noted) await notePublishing(this.#adapters.jobs, this.#settings, signal);
        noted = version;
      } catch (error) {
        this.#adapters.log.debug({ err: error }, 'a change of publish.yaml could not be noted yet');
      }
    }
  }
}
