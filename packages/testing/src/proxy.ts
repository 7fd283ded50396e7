import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

export interface TcpProxy {
  /** The server's URL, with the proxy's port. */
  readonly url: string;
  readonly port: number;
  /** How many connections are open. */
  connections(): number;
  /** How many bytes it has passed on. */
  bytes(): { readonly toServer: number; readonly toClient: number };
  /** Breaks the open connections. New ones are let through. */
  cut(): void;
  /** Breaks the open connections, and each new one until `resume`. */
  refuse(): void;
  /** Holds back all bytes, on open and new connections, until `resume`. With `'replies'`, only the server's. */
  stall(what?: 'all' | 'replies'): void;
  resume(): void;
  close(): Promise<void>;
}

type Direction = 'toServer' | 'toClient';

/** Stands between a client and a server on 127.0.0.1, to make the network fail. */
export async function startProxy(serverUrl: string, ownPort = 0): Promise<TcpProxy> {
  const serverPort = Number(new URL(serverUrl).port);
  const sources = new Map<Socket, Direction>();
  const bytes = { toServer: 0, toClient: 0 };
  let mode: 'open' | 'refusing' | 'all' | 'replies' = 'open';

  const regulate = (source: Socket): void => {
    if (mode === 'all' || (mode === 'replies' && sources.get(source) === 'toClient')) source.pause();
    else source.resume();
  };
  const forward = (source: Socket, sink: Socket, direction: Direction): void => {
    sources.set(source, direction);
    source.on('data', (data) => {
      bytes[direction] += data.length;
      if (!sink.write(data)) source.pause();
    });
    sink.on('drain', () => regulate(source));
    source.on('error', () => sink.destroy());
    source.on('close', () => {
      sources.delete(source);
      sink.destroySoon();
    });
    regulate(source);
  };
  const cut = (): void => {
    for (const source of sources.keys()) source.destroy();
  };
  const setMode = (next: typeof mode): void => {
    mode = next;
    if (mode === 'refusing') cut();
    for (const source of sources.keys()) regulate(source);
  };

  const listener = createServer({ noDelay: true }, (client) => {
    if (mode === 'refusing') return void client.destroy();
    const server = connect({ host: '127.0.0.1', port: serverPort, noDelay: true });
    forward(client, server, 'toServer');
    forward(server, client, 'toClient');
  });
  await once(listener.listen(ownPort, '127.0.0.1').unref(), 'listening');
  const { port } = listener.address() as AddressInfo;

  return {
    url: serverUrl.replace(`:${serverPort}`, `:${port}`),
    port,
    connections: () => [...sources.values()].filter((direction) => direction === 'toServer').length,
    bytes: () => ({ ...bytes }),
    cut,
    refuse: () => setMode('refusing'),
    stall: (what = 'all') => setMode(what),
    resume: () => setMode('open'),
    async close(): Promise<void> {
      cut();
      await new Promise((closed) => listener.close(closed));
    },
  };
}
