import { basicAuthorization, type HttpAnswer, type HttpRequest, request } from '../../http.ts';
import { DestinationFault } from '../../kind.ts';
import { SOURCE_FIELDS } from './document.ts';

export interface Login {
  readonly user: string;
  readonly password: string;
}

export interface HeldDocument {
  readonly isOurs: boolean;
  /** Solr's `_version_`, which is too large for a number. */
  readonly version: string | undefined;
}

/** Solr did not take all of an update. It may have taken a part. */
export interface Refusal {
  readonly status: number;
  readonly reason: string;
}

interface SolrAnswer {
  readonly responseHeader?: { readonly status?: number; readonly errors?: readonly { readonly message?: string }[] };
  readonly response?: { readonly docs?: readonly Record<string, string>[] };
  readonly error?: { readonly msg?: string; readonly trace?: string };
}

type Body = HttpRequest['body'];

const TIMEOUT_MS = { lookUp: 30_000, update: 120_000, commit: 600_000 };
const LONGEST_REASON = 500;

/** The requests to one core. Each throws `DestinationFault` where Solr is away or does not let us in. */
export class SolrCore {
  readonly #url: string;
  readonly #authorization: Readonly<Record<string, string>>;
  readonly #secrets: readonly string[];
  readonly #signal: AbortSignal;

  constructor(url: string, login: Login | undefined, signal: AbortSignal) {
    const authorization = login && basicAuthorization(login.user, login.password);
    this.#url = url;
    this.#authorization = authorization ? { authorization } : {};
    this.#secrets = [authorization?.slice('Basic '.length), login?.password].filter((text) => text !== undefined);
    this.#signal = signal;
  }

  /**
   * Finds documents by id, also those that are not committed yet. An outgoing id holds no comma, so commas can join
   * them.
   */
  async lookUp(ids: readonly string[]): Promise<Map<string, HeldDocument>> {
    const form = new URLSearchParams({ ids: ids.join(), fl: ['id', '_version_', ...SOURCE_FIELDS].join(), wt: 'json' });
    const answer = await this.#post('get', 'application/x-www-form-urlencoded', String(form), TIMEOUT_MS.lookUp);
    const documents = parsed(answer.text.replace(/("_version_":\s*)(-?\d+)/g, '$1"$2"')).response?.docs;
    if (answer.status !== 200 || !Array.isArray(documents)) throw this.#faultOf(answer);
    return new Map(
      documents.map((held) => [
        held.id,
        { isOurs: SOURCE_FIELDS.some((sourceField) => sourceField in held), version: held._version_ },
      ]),
    );
  }

  /** Each document is a JSON text. */
  add(documents: readonly string[]): Promise<Refusal | undefined> {
    return this.#update(jsonArray(documents));
  }

  /** Each item is a JSON text: an id, or an id with a version. */
  delete(ids: readonly string[]): Promise<Refusal | undefined> {
    return this.#update(`{"delete":[${ids.join()}]}`);
  }

  async #update(json: Body): Promise<Refusal | undefined> {
    const answer = await this.#post('update?wt=json', 'application/json', json, TIMEOUT_MS.update);
    const { status } = answer;
    const { responseHeader, error } = parsed(answer.text);
    // Where Solr is set up to pass over bad documents, it answers 200 and lists them.
    const [tolerated] = responseHeader?.errors ?? [];
    if (tolerated) return { status: 400, reason: this.#withoutSecrets(tolerated.message) };
    if (status === 200 && responseHeader?.status === 0) return undefined;
    if (status === 413) return { status, reason: 'the document is larger than the server takes (413)' };
    if (error && [400, 409, 500].includes(status))
      return { status, reason: this.#withoutSecrets(error.msg ?? error.trace) };
    throw this.#faultOf(answer);
  }

  /** Puts all updates on Solr's disk. Only `openSearcher` shows them to patrons. */
  async commit({ openSearcher }: { openSearcher: boolean }): Promise<void> {
    const path = `update?wt=json&commit=true&openSearcher=${openSearcher}`;
    const answer = await this.#post(path, 'application/json', '[]', TIMEOUT_MS.commit);
    if (answer.status !== 200 || parsed(answer.text).responseHeader?.status !== 0) throw this.#faultOf(answer);
  }

  #post(path: string, type: string, body: Body, timeoutMs: number): Promise<HttpAnswer> {
    const headers = { ...this.#authorization, 'content-type': type };
    return request(`${this.#url}/${path}`, { method: 'POST', headers, body, timeoutMs, signal: this.#signal });
  }

  #faultOf({ status, text }: HttpAnswer): DestinationFault {
    const fault = (what: string): DestinationFault => new DestinationFault(`${this.#url} ${what}`);
    if (status === 401 || status === 403) return fault(`does not let us in (${status}): check user and passwordFile`);
    if (status === 404) return fault('is no Solr core (404): expected a url like http://localhost:8983/solr/biblio');
    const { error } = parsed(text);
    if (error) return fault(`answered ${status}: ${this.#withoutSecrets(error.msg ?? error.trace)}`);
    return fault(status === 200 ? 'gave an answer that is not from a Solr core' : `answered ${status}`);
  }

  /** A server may repeat the request's headers in its message. */
  #withoutSecrets(message: unknown = 'no reason given'): string {
    const hide = (text: string, secret: string): string => (secret ? text.replaceAll(secret, '***') : text);
    const [line = ''] = this.#secrets.reduce(hide, String(message)).split('\n');
    return line.slice(0, LONGEST_REASON);
  }
}

/** Joined as text, one accent would double the size of the whole batch, and make it slow to encode. */
function jsonArray(items: readonly string[]): Buffer<ArrayBuffer> {
  return Buffer.concat([...items.map((item, at) => Buffer.from((at === 0 ? '[' : ',') + item)), Buffer.from(']')]);
}

/** Proxies and Solr's own web server answer in HTML. */
function parsed(text: string): SolrAnswer {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}
