import { hash, randomBytes } from 'node:crypto';
import http, { type IncomingMessage } from 'node:http';
import { unescape as percentDecoded } from 'node:querystring';
import { messageOf, type Opening, retry } from '@accession/service';
import { parseResults } from '../sparql/parse-results.ts';
import { type RequestOptions, RequestRefused, type Results, type SparqlStore, StoreAway } from '../sparql/store.ts';

/** Virtuoso answers 404 while it writes a checkpoint. */
const AWAY_STATUSES = [404, 429, 502, 503, 504];
const REFUSING_STATUSES = [400, 413, 500];
const DEADLOCK = /^Virtuoso 40001 /;

interface Answer {
  readonly response: IncomingMessage;
  readonly body: string;
}

/** The SPARQL 1.1 protocol. Requests are sent again while the store is away, so updates must be idempotent. */
export class SparqlEndpoint implements SparqlStore {
  /** Virtuoso sorts no more than this for one answer. */
  readonly pageRows = 10_000;
  /** Its URL, without credentials. */
  readonly address: string;
  readonly name: string;
  readonly #url: URL;
  readonly #timeoutSeconds: number;
  readonly #opening: Opening;
  readonly #writer: SparqlEndpoint;
  /** Virtuoso turns Basic down without a challenge, and gives one only to a request with no credentials. */
  #challenge: string | undefined = 'Basic';

  /** `writer` takes the updates, where the store has another URL for them. */
  constructor(url: string, timeoutSeconds: number, opening: Opening, writer?: SparqlEndpoint) {
    this.#url = new URL(url);
    this.address = this.#url.origin + this.#url.pathname;
    this.name = `the SPARQL endpoint ${this.address}`;
    this.#timeoutSeconds = timeoutSeconds;
    this.#opening = opening;
    this.#writer = writer ?? this;
  }

  async query(text: string, options: RequestOptions = {}): Promise<Results> {
    const { response, body } = await this.#send('query', text, options);
    try {
      return parseResults(body);
    } catch (error) {
      const type = response.headers['content-type'];
      throw new Error(`${this.name} answered with ${type} that is not whole SPARQL results in JSON`, { cause: error });
    }
  }

  async update(text: string, options: RequestOptions = {}): Promise<void> {
    await this.#writer.#send('update', text, options);
  }

  #send(kind: 'query' | 'update', text: string, { signal, patienceMs }: RequestOptions): Promise<Answer> {
    const form = `${kind}=${encodeURIComponent(text)}`;
    const attempt = async (): Promise<Answer> => {
      for (let tries = 1; ; tries++) {
        const answer = await this.#post(form, signal);
        const { statusCode, headers } = answer.response;
        // Two importers' inserts deadlock now and then. That is worth neither a wait nor a warning, unless it goes on.
        const isWorthRepeating = statusCode === 401 || DEADLOCK.test(answer.body);
        if (!isWorthRepeating || tries === 3) return this.#throwIfFailed(answer);
        if (statusCode === 401) this.#challenge = headers['www-authenticate'];
      }
    };
    return retry(attempt, {
      forMs: patienceMs ?? this.#opening.patienceMs,
      signal: signal ?? this.#opening.signal,
      when: (error) => error instanceof StoreAway,
      onRetry: (error) => this.#opening.log.warn(`${messageOf(error)}; trying again`),
    });
  }

  async #post(form: string, signal: AbortSignal | undefined): Promise<Answer> {
    const { origin, pathname, search, protocol } = this.#url;
    const client = protocol === 'https:' ? await import('node:https') : http;
    const headers = {
      accept: 'application/sparql-results+json',
      'content-type': 'application/x-www-form-urlencoded',
      'mu-auth-sudo': 'true',
      ...authorization(this.#url, this.#challenge),
    };
    return new Promise((resolve, reject) => {
      const fail = (error: unknown): void =>
        reject(signal?.aborted ? signal.reason : new StoreAway(`${this.name} cannot be reached: ${messageOf(error)}`));
      const request = client.request(origin + pathname + search, { method: 'POST', headers, signal }, (response) => {
        response.toArray().then((chunks) => resolve({ response, body: Buffer.concat(chunks).toString() }), fail);
      });
      request.setTimeout(this.#timeoutSeconds * 1000, () => {
        reject(new Error(`${this.name} was silent for SPARQL_TIMEOUT_SECONDS (${this.#timeoutSeconds})`));
        request.destroy();
      });
      request.on('error', fail).end(form);
    });
  }

  #throwIfFailed(answer: Answer): Answer {
    const { statusCode = 0, statusMessage, headers } = answer.response;
    if (statusCode === 206 || (statusCode < 300 && headers['x-sql-state'] === 'S1TAT')) {
      throw new Error(`${this.name} ran out of time, and gave only a part of its answer`);
    }
    if (statusCode < 300) return answer;
    // Virtuoso repeats the whole request after its reason.
    const reason = answer.body.slice(0, 1000).split('SPARQL query:')[0]?.replace(/\s+/g, ' ').trim().slice(0, 400);
    const message = `${this.name} answered ${statusCode}: ${headers.location ?? (reason || statusMessage)}`;
    if (AWAY_STATUSES.includes(statusCode) || DEADLOCK.test(answer.body)) throw new StoreAway(message);
    throw REFUSING_STATUSES.includes(statusCode) ? new RequestRefused(message) : new Error(message);
  }
}

/** The header for the URL's credentials: Digest if the challenge asks for that, or else Basic. */
function authorization(url: URL, challenge: string | undefined): { authorization?: string } {
  if (challenge === undefined || url.username + url.password === '') return {};
  const [user, password] = [percentDecoded(url.username), percentDecoded(url.password)];
  if (!/^Digest /i.test(challenge)) {
    return { authorization: `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}` };
  }
  const asked = (name: string): string => new RegExp(`\\b${name}="([^"]*)"`).exec(challenge)?.[1] ?? '';
  const md5 = (...parts: string[]): string => hash('md5', parts.join(':'));
  const [realm, nonce, opaque] = [asked('realm'), asked('nonce'), asked('opaque')];
  const [uri, cnonce] = [url.pathname + url.search, randomBytes(8).toString('hex')];
  const response = md5(md5(user, realm, password), nonce, '00000001', cnonce, 'auth', md5('POST', uri));
  const fields = Object.entries({ username: user, realm, nonce, uri, cnonce, response, opaque });
  const named = fields.map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  return { authorization: `Digest ${named.join(', ')}, algorithm=MD5, qop=auth, nc=00000001` };
}
