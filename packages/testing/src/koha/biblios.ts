import { collectionOf, linesOf, xmlOf } from './lines.ts';

export interface KohaRequest {
  readonly method: string;
  /** Below `/api/v1`. */
  readonly path: string;
  readonly query: URLSearchParams;
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
  readonly body: string;
}

export interface Reply {
  readonly status: number;
  /** A text is MARCXML, and anything else is sent as JSON. */
  readonly body?: unknown;
  readonly headers?: Readonly<Record<string, string>>;
}

const MARCXML = 'application/marcxml+xml';
const NOT_FOUND = { status: 404, body: { error: 'Bibliographic record not found', error_code: 'not_found' } };
const WRONG_TYPE = { status: 406, body: ['application/json', MARCXML] };
const PARAMETERS = ['q', '_order_by', '_page', '_per_page'];

/** Koha's `/biblios`. It knows only MARCXML, and only the filters that Koha documents for the id. */
export class Biblios {
  /** By Koha's id. Tests edit them as staff would. */
  readonly records = new Map<number, string[]>();
  readonly locked = new Set<number>();
  readonly withItems = new Set<number>();
  /** Whether Koha writes its ids into 999, as it does by default. */
  writesIds = true;
  lastId = 0;

  /** Gives the new record's id. */
  add(lines: readonly string[]): number {
    this.#store(++this.lastId, lines);
    return this.lastId;
  }

  /** Throws where Koha would answer 500. */
  answer(request: KohaRequest): Reply {
    const { method, path, query, headers } = request;
    const [isKnown, digits] = /^\/biblios(?:\/(\d+))?$/.exec(path) ?? [];
    if (!isKnown) return { status: 404, body: { errors: [{ message: 'Not Found.', path: '/' }] } };
    const isList = method === 'GET' && !digits;
    const stray = [...query.keys()].find((name) => !isList || !PARAMETERS.includes(name));
    if (stray) return { status: 400, body: [{ path: `/query/${stray}`, message: 'Malformed query string' }] };
    if (isList) return this.#list(request);
    if ((method === 'POST' || method === 'PUT') && headers['content-type'] !== MARCXML) return WRONG_TYPE;
    if (!digits) return this.#create(request);

    const id = Number(digits);
    const lines = this.records.get(id);
    if (!lines) return NOT_FOUND;
    if (method === 'GET') return headers.accept === MARCXML ? { status: 200, body: xmlOf(lines) } : WRONG_TYPE;
    return method === 'PUT' ? this.#replace(id, request) : this.#delete(id);
  }

  #list({ query, headers }: KohaRequest): Reply {
    const filter = JSON.parse(query.get('q') ?? '{"me.biblio_id": {">": 0}}');
    const [, sign] = /^([+-]?)me\.biblio_id$/.exec(query.get('_order_by') ?? '') ?? [];
    const after = filter['me.biblio_id']['>'];
    if (sign === undefined || typeof after !== 'number') throw new Error('an unknown order or filter');
    const all = [...this.records.keys()].filter((id) => id > after).sort((a, b) => (sign === '-' ? b - a : a - b));
    const [page, size] = [Number(query.get('_page') ?? 1), Number(query.get('_per_page') ?? 20)];
    const ids = size === -1 ? all : all.slice((page - 1) * size, page * size);
    if (headers.accept === 'application/json') return { status: 200, body: ids.map((id) => ({ biblio_id: id })) };
    if (headers.accept !== MARCXML) return WRONG_TYPE;
    return { status: 200, body: collectionOf(ids.map((id) => this.records.get(id) ?? [])) };
  }

  #create({ headers, body }: KohaRequest): Reply {
    const lines = linesOf(body);
    const mark = lines.find((line) => line.startsWith('020')) ?? lines.find((line) => line.startsWith('245'));
    const [twin] = [...this.records].find(([, other]) => mark && other.includes(mark)) ?? [];
    if (twin && headers['x-confirm-not-duplicate'] !== '1')
      return { status: 400, body: { error: `Duplicate biblio ${twin}` } };
    return { status: 200, body: { id: this.add(lines) } };
  }

  #replace(id: number, { body }: KohaRequest): Reply {
    if (this.locked.has(id))
      return { status: 403, body: { error: 'You do not have permission to edit a locked record' } };
    const lines = linesOf(body);
    if (lines.length < 2) return { status: 400, body: { error: 'The record is empty', error_code: 'bad_record' } };
    this.#store(id, lines);
    return { status: 200, body: { id } };
  }

  #delete(id: number): Reply {
    if (this.withItems.has(id)) return { status: 409, body: { error: 'This Biblio has items attached' } };
    this.records.delete(id);
    return { status: 204 };
  }

  /** Koha drops items, links names to authorities, and writes its ids. */
  #store(id: number, lines: readonly string[]): void {
    const kept = lines.filter((line) => !/^(952|999)/.test(line));
    const linked = kept.map((line) =>
      /^[167][059]0/.test(line) && !line.includes('$9') ? `${line}$9${id + 1000}` : line,
    );
    this.records.set(id, this.writesIds ? [...linked, `999 __$c${id}$d${id}`] : linked);
  }
}
