import { once } from 'node:events';
import { createServer } from 'node:http';
import { serverFolder } from '../servers/server-folder.ts';
import { type Server, type ServerName, startServer } from '../servers/start-server.ts';
import { RUN_FOLDER, serversSocket } from './run-folder.ts';

/** Each test file has a process of its own, so the servers that they share belong to vitest's main process. */
export default async function setup(): Promise<() => Promise<void>> {
  const folder = serverFolder('run');
  process.env[RUN_FOLDER] = folder.path;

  const servers = new Map<ServerName, Promise<Server<ServerName>>>();
  const listener = createServer((request, response) => {
    const name = request.url?.slice(1) as ServerName;
    const server = servers.get(name) ?? startServer(name);
    servers.set(name, server);
    server.then(
      (address) => response.end(JSON.stringify(address)),
      (error: Error) => response.writeHead(500).end(error.message),
    );
  });
  await once(listener.listen(serversSocket()), 'listening');

  return async () => {
    listener.close().closeAllConnections();
    await Promise.allSettled([...servers.values()].map(async (server) => (await server).stop()));
    await folder.remove();
  };
}
