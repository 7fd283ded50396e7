import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { findOnPath } from '../programs.ts';
import { freePort } from './ports.ts';
import type { Recipe } from './recipe.ts';

export interface ActiveMqAddress {
  /** `stomp://127.0.0.1:PORT` */
  readonly url: string;
  /** `tcp://127.0.0.1:PORT`, for a JMS client. */
  readonly openWireUrl: string;
  /** What a JMS client in Java needs on its class path. */
  readonly classPath: string;
}

export interface ActiveMqOptions {
  /** The only user that it lets in. By default it lets in anyone. */
  readonly user?: { readonly username: string; readonly password: string };
  /** The largest STOMP body that it takes, in bytes. */
  readonly maxDataLength?: number;
}

const HOME = '/usr/share/activemq';
const CLASS_PATH = `${HOME}/lib/*`;

export const activemq: Recipe<ActiveMqAddress, ActiveMqOptions, object> = {
  find() {
    const java = findOnPath('java');
    return java !== undefined && existsSync(`${HOME}/bin/activemq.jar`) ? [java] : undefined;
  },

  async prepare(java, _folder, { user, maxDataLength = 100 * 2 ** 20 }) {
    const url = `stomp://127.0.0.1:${await freePort()}`;
    const openWireUrl = `tcp://127.0.0.1:${await freePort()}`;
    const stomp = `${url}?wireFormat.maxDataLength=${maxDataLength}`;
    const login = user ? [user.username, user.password] : [];
    return {
      address: { url, openWireUrl, classPath: CLASS_PATH },
      command: [...java, ...javaArguments('Broker.java'), openWireUrl, stomp, ...login],
      isReady: (output) => output.includes('broker started'),
    };
  },

  reserve: async () => ({}),
};

/** Makes `java` run a source file of this folder, with ActiveMQ's classes. */
export function javaArguments(source: string): string[] {
  const quickStart = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-XX:-UsePerfData', '-Xmx1g'];
  return [...quickStart, '-cp', CLASS_PATH, fileURLToPath(new URL(source, import.meta.url))];
}
