import { integer, type Settings, setting, text } from '@accession/config';
import { type Listening, listenOn } from '../listen.ts';
import type { Monitor } from './monitor.ts';

/** For a service that has no port otherwise. */
export const monitorSettings = {
  MONITOR_PORT: setting(integer(1, 65_535), {
    about: 'The port for `/health` and `/metrics`. By default none is opened.',
    example: '9464',
  }),
  MONITOR_HOST: setting(text, { about: 'The address that `MONITOR_PORT` is opened on.', default: '127.0.0.1' }),
};

export async function openMonitorPort(
  monitor: Monitor,
  { MONITOR_HOST: host, MONITOR_PORT: port }: Settings<typeof monitorSettings>,
): Promise<Listening | undefined> {
  return port === undefined ? undefined : listen(monitor, { host, port, prefix: 'MONITOR_', isStarting: false });
}

/** Answers on a service's own port while it opens its stores, and then leaves the port to the service. */
export async function whileStarting<T>(
  monitor: Monitor,
  { HOST: host, PORT: port }: { readonly HOST: string; readonly PORT: number },
  start: () => Promise<T>,
): Promise<T> {
  const listener = await listen(monitor, { host, port, prefix: '', isStarting: true });
  try {
    return await start();
  } finally {
    await listener.close();
  }
}

interface Place {
  readonly host: string;
  readonly port: number;
  /** What the names of those two settings begin with. */
  readonly prefix: string;
  readonly isStarting: boolean;
}

async function listen(monitor: Monitor, { host, port, prefix, isStarting }: Place): Promise<Listening> {
  const { createServer } = await import('node:http');
  const server = createServer(async ({ url = '' }, response) => {
    const [path] = url.split('?');
    if (path !== '/health' && path !== '/metrics' && !isStarting) return void response.writeHead(404).end();
    // The service's own port may need a token, which is not checked here. So while it starts, every path gives its health.
    const { status, type, body } = await (path === '/metrics' && !isStarting
      ? monitor.metrics()
      : monitor.health({ isStarting }));
    response.writeHead(status, { 'content-type': type, connection: 'close' }).end(body);
  });
  return listenOn(server, host, port, prefix);
}
