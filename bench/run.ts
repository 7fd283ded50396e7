// `pnpm bench [NAME [ARGUMENTS…]]`: one benchmark with its arguments, or all, each in a process of its own.
import { spawnSync } from 'node:child_process';
import { cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import { isInstalled, type ServerName } from '@accession/testing/standalone';

const SERVERS_NEEDED: Readonly<Record<string, readonly ServerName[]>> = {
  pipeline: [],
  turtle: [],
  profile: [],
  'raw-mode': ['rabbitmq'],
  importer: ['mongodb', 'rabbitmq'],
  virtuoso: ['virtuoso'],
  'export-generator': ['virtuoso'],
  stasher: ['minio'],
  'small-work': [],
  refreshes: [],
  oai: [],
  search: [],
  harvest: [],
  forwarder: ['solr'],
  'extractor-memory': [],
};

const [asked, ...args] = process.argv.slice(2);
if (asked !== undefined && !Object.hasOwn(SERVERS_NEEDED, asked)) {
  console.error(`there is no benchmark "${asked}": expected one of ${Object.keys(SERVERS_NEEDED).join(', ')}`);
  process.exit(2);
}

console.log(`Node ${process.version} on ${cpus().length} ${process.arch} cores`);
for (const [name, servers] of Object.entries(SERVERS_NEEDED).filter(([name]) => name === (asked ?? name))) {
  console.log(`\n# ${name}`);
  const missing = servers.filter((server) => !isInstalled(server));
  if (missing.length > 0) {
    console.log(`left out: it needs ${missing.join(' and ')}, which scripts/install-servers installs`);
    continue;
  }
  const script = fileURLToPath(new URL(`${name}.ts`, import.meta.url));
  const { status } = spawnSync(process.execPath, [...process.execArgv, script, ...args], { stdio: 'inherit' });
  if (status !== 0) process.exitCode = 1;
}
