import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** A proxy that passes on no more of a connection once `holds` is true of what its client sends. */
export async function startGate(serverUrl: string) {
  const serverPort = Number(new URL(serverUrl).port);
  const listener = createServer({ noDelay: true }, (client) => {
    const server = connect({ host: '127.0.0.1', port: serverPort, noDelay: true });
    let isHeld = false;
    client.on('data', (bytes) => {
      isHeld ||= gate.holds(bytes.toString('latin1'));
      if (!isHeld) server.write(bytes);
    });
    server.on('error', () => client.destroy()).pipe(client);
    client.on('error', () => {}).on('close', () => server.destroy());
  });
  await once(listener.listen(0, '127.0.0.1').unref(), 'listening');
  const gate = { url: serverUrl.replace(`:${serverPort}`, `:${listener.address().port}`), holds: (_: string) => false };
  return gate;
}
