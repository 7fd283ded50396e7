import { readSecret } from '@accession/config';
import { isUnimarc, type MarcRecord } from '@accession/records';
import { pause } from '@accession/service';
import { basicAuthorization, type HttpAnswer, NotReached, request } from '../../http.ts';
import { DestinationFault } from '../../kind.ts';
import type { KohaFile } from './koha-file.ts';
import { recordsIn, recordXml } from './xml.ts';

const MARCXML = 'application/marcxml+xml';
const JSON_TYPE = 'application/json';
const PAGE = 100;
/** A write on which Koha fails is tried this often. */
export const TRIES = 2;

/** What came of a write. */
export type Written =
  | { readonly is: 'done'; readonly kohaId: number }
  | { readonly is: 'missing' }
  /** Koha has not done it. */
  | { readonly is: 'refused'; readonly reason: string }
  /** Koha has ended the request with an error, which may have come after its commit. */
  | { readonly is: 'failed'; readonly reason: string };

/** A fault after which the request has certainly had no effect. */
class RequestRefused extends NotReached {}

/** Koha answers with an error for one record, or one page, that it cannot read. */
export class Unreadable extends DestinationFault {}

/** Koha's REST API. Requests go one at a time, and no faster than `perSecond`. */
export class KohaApi {
  readonly #file: KohaFile;
  readonly #password: string;
  readonly #signal: AbortSignal;
  #authorization: string | undefined;
  #nextAt = 0;

  static async open(file: KohaFile, configFolder: string, signal: AbortSignal): Promise<KohaApi> {
    return new KohaApi(file, (await readSecret(file, configFolder)) ?? '', signal);
  }

  private constructor(file: KohaFile, password: string, signal: AbortSignal) {
    this.#file = file;
    this.#password = password;
    this.#signal = signal;
  }

  /** The id of Koha's newest record, or 0 if it has none. */
  async highestId(): Promise<number> {
    const answer = await this.#requestWithLogin('GET', '/biblios?_order_by=-me.biblio_id&_per_page=1', {
      accept: JSON_TYPE,
    });
    return this.#idsIn(answer)[0] ?? 0;
  }

  /** The ids of the next page of records. */
  async idsAfter(kohaId: number): Promise<number[]> {
    return this.#idsIn(await this.#requestWithLogin('GET', pageAfter(kohaId), { accept: JSON_TYPE }));
  }

  /** The same page as records, or `undefined` if Koha cannot give it so. */
  async recordsAfter(kohaId: number): Promise<MarcRecord[] | undefined> {
    const answer = await this.#requestWithLogin('GET', pageAfter(kohaId), { accept: MARCXML });
    if (answer.status !== 200 && answer.status !== 500) throw this.#fault(answer);
    return answer.status === 200 ? recordsIn(answer.text) : undefined;
  }

  /** `undefined` if Koha has no such record. */
  async get(kohaId: number): Promise<MarcRecord | undefined> {
    const read = (): Promise<HttpAnswer> => this.#requestWithLogin('GET', `/biblios/${kohaId}`, { accept: MARCXML });
    const answer = await read().then((first) => (first.status === 500 ? read() : first));
    if (isMissing(answer)) return undefined;
    if (answer.status === 500) throw new Unreadable(`Koha cannot read its record ${kohaId}: ${this.#quote(answer)}`);
    const [record] = (answer.status === 200 && recordsIn(answer.text)) || [];
    if (record) return record;
    const isBroken = answer.status === 200 && /<record[\s>]/.test(answer.text);
    throw isBroken ? new Unreadable(`Koha's record ${kohaId} is not well-formed XML`) : this.#fault(answer);
  }

  async create(record: MarcRecord): Promise<Written> {
    // Koha's own check goes by ISBN or title, and would refuse the e-book of a printed book.
    const headers = { ...headersFor(record), 'x-confirm-not-duplicate': '1' };
    const answer = await this.#requestWithLogin('POST', '/biblios', headers, recordXml(record));
    if (answer.status === 403 || answer.status === 404) throw this.#fault(answer);
    const written = this.#written(answer, Number(jsonIn(answer).id));
    if (written.is !== 'done' || Number.isSafeInteger(written.kohaId)) return written;
    return { is: 'failed', reason: 'Koha answered with no id' };
  }

  async replace(kohaId: number, record: MarcRecord): Promise<Written> {
    return this.#written(
      await this.#requestWithLogin('PUT', `/biblios/${kohaId}`, headersFor(record), recordXml(record)),
      kohaId,
    );
  }

  async delete(kohaId: number): Promise<Written> {
    return this.#written(await this.#requestWithLogin('DELETE', `/biblios/${kohaId}`, { accept: JSON_TYPE }), kohaId);
  }

  #written(answer: HttpAnswer, kohaId: number): Written {
    const { status } = answer;
    const { required_permissions, error_code } = jsonIn(answer);
    if (status < 300) return { is: 'done', kohaId };
    if (isMissing(answer)) return { is: 'missing' };
    const reason = `Koha answered ${this.#quote(answer)}`;
    if (status === 500 || error_code === 'record_creation_failed') return { is: 'failed', reason };
    if ([400, 403, 409, 413, 422].includes(status) && !required_permissions) return { is: 'refused', reason };
    throw this.#fault(answer);
  }

  #idsIn(answer: HttpAnswer): number[] {
    const list: unknown = jsonIn(answer);
    const ids = answer.status === 200 && Array.isArray(list) && list.map((row) => Number(row?.biblio_id));
    if (ids === false || !ids.every(Number.isSafeInteger)) throw this.#fault(answer);
    return ids;
  }

  async #requestWithLogin(
    method: string,
    path: string,
    headers: Record<string, string>,
    body?: string,
  ): Promise<HttpAnswer> {
    const ask = async (): Promise<HttpAnswer> => {
      this.#authorization ??= await this.#logIn();
      return this.#request(method, path, { ...headers, authorization: this.#authorization }, body);
    };
    const answer = await ask();
    if (answer.status !== 401 || this.#file.clientId === undefined) return answer;
    // The token has expired.
    this.#authorization = undefined;
    return ask();
  }

  async #logIn(): Promise<string> {
    const { user = '', clientId } = this.#file;
    if (clientId === undefined) return basicAuthorization(user, this.#password);
    const form = { grant_type: 'client_credentials', client_id: clientId, client_secret: this.#password };
    const headers = { 'content-type': 'application/x-www-form-urlencoded', accept: JSON_TYPE };
    const answer = await this.#request('POST', '/oauth/token', headers, String(new URLSearchParams(form)));
    const token = jsonIn(answer).access_token;
    if (answer.status === 200 && typeof token === 'string' && /^[!-~]+$/.test(token)) return `Bearer ${token}`;
    const advice = 'check clientId, its secret, and the preference RESTOAuth2ClientCredentials';
    throw new RequestRefused(`Koha gave no token (${this.#quote(answer)}): ${advice}`);
  }

  async #request(method: string, path: string, headers: Record<string, string>, body?: string): Promise<HttpAnswer> {
    const { url, perSecond, timeout } = this.#file;
    while (performance.now() < this.#nextAt && !this.#signal.aborted) {
      await pause(this.#nextAt - performance.now(), this.#signal);
    }
    this.#nextAt = performance.now() + 1000 / perSecond;
    return request(`${url}/api/v1${path}`, { method, headers, body, timeoutMs: timeout, signal: this.#signal });
  }

  #fault(answer: HttpAnswer): DestinationFault {
    const { status } = answer;
    const said = `Koha answered ${this.#quote(answer)}`;
    if (status === 401 || status === 403) {
      const advice =
        'check the password, the permissions catalogue and edit_catalogue, and the preference RESTBasicAuth';
      return new RequestRefused(`${said}: ${advice}`);
    }
    if (status < 500 && status !== 408 && status !== 429) {
      return new RequestRefused(`${said}: expected the staff interface of Koha 23.05 or later at ${this.#file.url}`);
    }
    // A gateway may give up on a request that Koha goes on with. Koha's own 503 is for maintenance.
    const isCertain = status === 429 || (status === 503 && 'error' in jsonIn(answer));
    return new (isCertain ? RequestRefused : DestinationFault)(said);
  }

  /** The status and Koha's message, less any secret that the message repeats. */
  #quote(answer: HttpAnswer): string {
    const { error } = jsonIn(answer);
    if (typeof error !== 'string') return String(answer.status);
    const inForm = String(new URLSearchParams({ _: this.#password })).slice(2);
    const secrets = [this.#authorization?.split(' ')[1], this.#password, inForm];
    const words = secrets.reduce<string>((text, secret) => (secret ? text.replaceAll(secret, '***') : text), error);
    return `${answer.status}, "${words.slice(0, 300)}"`;
  }
}

function pageAfter(kohaId: number): string {
  const q = encodeURIComponent(JSON.stringify({ 'me.biblio_id': { '>': kohaId } }));
  return `/biblios?q=${q}&_order_by=me.biblio_id&_page=1&_per_page=${PAGE}`;
}

function headersFor(record: MarcRecord): Record<string, string> {
  return { 'content-type': MARCXML, accept: JSON_TYPE, ...(isUnimarc(record) && { 'x-record-schema': 'UNIMARC' }) };
}

/** A web server's own 404, in HTML, says nothing of the record. */
function isMissing(answer: HttpAnswer): boolean {
  return answer.status === 404 && 'error' in jsonIn(answer);
}

function jsonIn({ text }: HttpAnswer): Record<string, unknown> {
  try {
    return Object(JSON.parse(text));
  } catch {
    return {};
  }
}
