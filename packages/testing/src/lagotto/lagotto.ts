import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface PageRequest {
  readonly day: string;
  readonly page: number;
  /** Which request for this day and page it is, from 1. */
  readonly attempt: number;
  readonly authorization: string | undefined;
}

/** An HTTP status; a connection that breaks in the middle of the page; no answer at all; or a body of one's own. */
export type PageFault = number | 'cut' | 'silence' | { readonly body: string };

export interface Lagotto {
  readonly url: string;
  /** By the day of their creation, which an answer does not show, and in order of last change. */
  readonly deposits: Map<string, object[]>;
  readonly requests: PageRequest[];
  /** Comes before each answer. It may reorder the deposits, as a change to one does. */
  beforePage(request: PageRequest): PageFault | undefined;
  close(): Promise<void>;
}

/** Answers `GET /api/deposits` as Lagotto 5.1 does. */
export async function startLagotto(deposits: Record<string, object[]> = {}, perPage = 1000): Promise<Lagotto> {
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '', 'http://localhost');
    if (pathname !== '/api/deposits') return void response.writeHead(404).end();
    const [day, until] = [searchParams.get('from_date') ?? '', searchParams.get('until_date') ?? ''];
    const page = Number(searchParams.get('page') ?? 1);
    const attempt = 1 + lagotto.requests.filter((earlier) => earlier.day === day && earlier.page === page).length;
    const asked = { day, page, attempt, authorization: request.headers.authorization };
    lagotto.requests.push(asked);

    const fault = lagotto.beforePage(asked);
    if (fault === 'silence') return;
    if (typeof fault === 'number') return void response.writeHead(fault).end();
    const created = [...lagotto.deposits].filter(([date]) => date >= day && date < until).map(([, list]) => list);
    const body = typeof fault === 'object' ? fault.body : pageOf(([] as object[]).concat(...created), page, perPage);
    response.writeHead(200, { 'content-type': 'application/json; charset=utf-8' });
    if (fault === 'cut') response.write(body.slice(0, body.length / 2), () => response.destroy());
    else response.end(body);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');

  const lagotto: Lagotto = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    deposits: new Map(Object.entries(deposits)),
    requests: [],
    beforePage: () => undefined,
    async close(): Promise<void> {
      server.closeAllConnections();
      await new Promise((closed) => server.close(closed));
    },
  };
  return lagotto;
}

function pageOf(deposits: readonly object[], page: number, perPage: number): string {
  const meta = {
    status: 'ok',
    'message-type': 'deposit-list',
    'message-version': 'v7',
    total: deposits.length,
    total_pages: Math.max(1, Math.ceil(deposits.length / perPage)),
    page,
  };
  return JSON.stringify({ meta, deposits: deposits.slice((page - 1) * perPage, page * perPage).map(withoutNulls) });
}

function withoutNulls(deposit: object): object {
  return Object.fromEntries(Object.entries(deposit).filter(([, value]) => value !== null));
}
