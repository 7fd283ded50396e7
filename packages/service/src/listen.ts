import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { UsageError } from '@accession/config';
import { messageOf } from './errors.ts';

export interface Listening {
  readonly address: AddressInfo;
  /** Cuts the requests under way. */
  close(): Promise<void>;
}

/** `prefix` is what the names of the settings for the host and the port begin with. */
export async function listenOn(server: Server, host: string, port: number, prefix = ''): Promise<Listening> {
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    throw new UsageError(`cannot listen on ${prefix}HOST ${host} and ${prefix}PORT ${port}: ${messageOf(error)}`);
  });
  return {
    address: server.address() as AddressInfo,
    async close() {
      const closed = once(server, 'close');
      server.close().closeAllConnections();
      await closed;
    },
  };
}
