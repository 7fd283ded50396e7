import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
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

  async prepare(java, folder, { user, maxDataLength = 100 * 2 ** 20 }) {
    const url = `stomp://127.0.0.1:${await freePort()}`;
    const openWireUrl = `tcp://127.0.0.1:${await freePort()}`;
    await writeFile(join(folder, 'Broker.java'), BROKER);
    const stomp = `${url}?wireFormat.maxDataLength=${maxDataLength}`;
    const login = user ? [user.username, user.password] : [];
    const quickStart = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-XX:-UsePerfData', '-Xmx1g'];
    return {
      address: { url, openWireUrl, classPath: CLASS_PATH },
      command: [...java, ...quickStart, '-cp', CLASS_PATH, 'Broker.java', openWireUrl, stomp, ...login],
      isReady: (output) => output.includes('broker started'),
    };
  },

  reserve: async () => ({}),
};

// ActiveMQ's own launcher takes users only from a Spring configuration, which is slow to load.
const BROKER = `
import java.util.List;
import org.apache.activemq.broker.*;
import org.apache.activemq.security.*;

class Broker {
  public static void main(String[] args) throws Exception {
    var broker = new BrokerService();
    broker.setUseJmx(false);
    broker.addConnector(args[0]);
    broker.addConnector(args[1]);
    if (args.length > 2) {
      var users = List.of(new AuthenticationUser(args[2], args[3], "users"));
      broker.setPlugins(new BrokerPlugin[] {new SimpleAuthenticationPlugin(users)});
    }
    broker.start();
    System.out.println("broker started");
    broker.waitUntilStopped();
  }
}`;
