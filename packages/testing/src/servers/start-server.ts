import { randomBytes } from 'node:crypto';
import type { Tethered } from '../tether.ts';
import { activemq } from './activemq.ts';
import { minio } from './minio.ts';
import { mongodb } from './mongodb.ts';
import { openssh } from './openssh.ts';
import { rabbitmq } from './rabbitmq.ts';
import type { Recipe } from './recipe.ts';
import { serverFolder } from './server-folder.ts';
import { startProcess } from './server-process.ts';
import { solr } from './solr.ts';
import { virtuoso } from './virtuoso.ts';
import { vsftpd } from './vsftpd.ts';

const KINDS = { rabbitmq, activemq, virtuoso, mongodb, minio, openssh, vsftpd, solr };
type Kinds = typeof KINDS;

export type ServerName = keyof Kinds;
export type Address<N extends ServerName> = Parameters<Kinds[N]['reserve']>[0];
export type ServerOptions<N extends ServerName> = Parameters<Kinds[N]['prepare']>[2];
type Space<N extends ServerName> = Awaited<ReturnType<Kinds[N]['reserve']>>;

const RECIPES: { [N in ServerName]: Recipe<Address<N>, ServerOptions<N>, Space<N>> } = KINDS;

export interface ServerControls {
  /** Ends it with SIGKILL. Its data stays. */
  kill(): Promise<void>;
  /** Kills it, if it runs, and starts it on the same ports and data. */
  restart(): Promise<void>;
  /** Halts its first process with SIGSTOP: it takes connections, and answers nothing until `resume`. */
  stall(): void;
  resume(): void;
  /** Ends it and removes its data. */
  stop(): Promise<void>;
}

export type Server<N extends ServerName> = Address<N> & ServerControls;

/** An address whose database, bucket or graph is for one test alone. Start queue names with its `namespace`. */
export type Namespaced<N extends ServerName> = Address<N> & Space<N> & { readonly namespace: string };

export function isInstalled(name: ServerName): boolean {
  return RECIPES[name].find() !== undefined;
}

/** Starts a server of the caller's own on 127.0.0.1. It ends with this process at the latest. */
export async function startServer<N extends ServerName>(name: N, options: ServerOptions<N> = {}): Promise<Server<N>> {
  const recipe = RECIPES[name];
  const program = recipe.find();
  if (program === undefined) throw new Error(`${name} is not installed: run scripts/install-servers`);

  const folder = serverFolder(name);
  let running: Tethered | undefined;
  const kill = async (): Promise<void> => {
    running?.signalGroup('SIGKILL');
    await running?.ended;
  };
  const stop = (): Promise<void> => kill().then(folder.remove);

  try {
    const launch = await recipe.prepare(program, folder.path, options);
    const restart = async (): Promise<void> => {
      await kill();
      running = await startProcess(name, launch, folder.path);
    };
    await restart();
    const stall = (): void => void running?.child.kill('SIGSTOP');
    const resume = (): void => void running?.child.kill('SIGCONT');
    return { ...launch.address, kill, restart, stall, resume, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** A new namespace on a running server. */
export async function namespaceOn<N extends ServerName>(name: N, address: Address<N>): Promise<Namespaced<N>> {
  const namespace = `test-${randomBytes(6).toString('hex')}`;
  return { ...address, ...(await RECIPES[name].reserve(address, namespace)), namespace };
}
