import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort } from './ports.ts';
import type { Recipe } from './recipe.ts';

export interface RabbitMqAddress {
  /** `amqp://guest:guest@127.0.0.1:PORT` */
  readonly url: string;
}

export interface RabbitMqOptions {
  /** Lines of rabbitmq.conf, like `{ max_message_size: 65536 }`. */
  readonly config?: Readonly<Record<string, string | number>>;
}

// The one on the PATH is a wrapper that insists on the user `rabbitmq`.
const PROGRAM = '/usr/lib/rabbitmq/bin/rabbitmq-server';

export const rabbitmq: Recipe<RabbitMqAddress, RabbitMqOptions, object> = {
  find: () => (existsSync(PROGRAM) ? [PROGRAM] : undefined),

  async prepare(program, folder, options) {
    const [port, clusterPort, epmdPort] = [await freePort(), await freePort(), await freePort()];
    const config = { 'listeners.tcp.1': `127.0.0.1:${port}`, ...options.config };
    const lines = Object.entries(config).map(([name, value]) => `${name} = ${value}\n`);
    await writeFile(join(folder, 'rabbitmq.conf'), lines.join(''));
    // How often it looks for acknowledgements that are overdue; the default is a minute.
    await writeFile(join(folder, 'advanced.config'), '[{rabbit, [{channel_tick_interval, 500}]}].');
    await writeFile(join(folder, 'plugins'), '[].');
    return {
      address: { url: `amqp://guest:guest@127.0.0.1:${port}` },
      // Left to itself, Erlang starts its port mapper as a daemon, which would outlive the tests.
      command: ['/bin/sh', '-c', 'epmd & exec "$@"', 'sh', ...program],
      env: {
        ERL_EPMD_ADDRESS: '127.0.0.1',
        ERL_EPMD_PORT: String(epmdPort),
        RABBITMQ_NODENAME: 'rabbit@localhost',
        RABBITMQ_DIST_PORT: String(clusterPort),
        RABBITMQ_CONF_ENV_FILE: join(folder, 'none'),
        RABBITMQ_CONFIG_FILE: join(folder, 'rabbitmq.conf'),
        RABBITMQ_ADVANCED_CONFIG_FILE: join(folder, 'advanced.config'),
        RABBITMQ_ENABLED_PLUGINS_FILE: join(folder, 'plugins'),
        RABBITMQ_MNESIA_BASE: join(folder, 'data'),
        RABBITMQ_LOG_BASE: folder,
        RABBITMQ_LOGS: '-',
        // Erlang's idle schedulers spin by default, which starves the tests on a small machine.
        RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS:
          '-start_epmd false -kernel inet_dist_use_interface {127,0,0,1} +sbwt none +sbwtdcpu none +sbwtdio none',
      },
      isReady: (output) => output.includes('Server startup complete'),
    };
  },

  reserve: async () => ({}),
};
