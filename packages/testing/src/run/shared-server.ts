import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { type Namespaced, namespaceOn, type ServerName } from '../servers/start-server.ts';
import { serversSocket } from './run-folder.ts';

/** A new namespace on the server that all tests of this run share. The first call starts it. */
export async function sharedServer<N extends ServerName>(name: N): Promise<Namespaced<N>> {
  const request = get({ socketPath: serversSocket(), path: `/${name}`, agent: false });
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  const body = await text(response);
  if (response.statusCode !== 200) throw new Error(body);
  return namespaceOn(name, JSON.parse(body));
}
