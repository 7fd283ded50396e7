import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  eventually,
  freePort,
  hasServer,
  hasTool,
  runApp,
  startProxy,
  startServer,
  temporaryFolder,
} from '@accession/testing';
import { AwsClient } from 'aws4fetch';
import { MongoClient } from 'mongodb';
import { expect, onTestFailed, onTestFinished, test } from 'vitest';
import { APPS, CHECKOUT, imageSettings, makePasswords, readCompose, virtuosoOptions } from './stack-files.ts';

const HOSTS = { mongodb: 'mongodb', rabbitmq: 'rabbitmq', virtuoso: 'virtuoso', s3: 'minio' } as const;
// examples/README.md counts them.
const [BOOKS, AUTHORS] = [7, 4];

/** The compose file's services as processes: host names become ports of 127.0.0.1, and volumes become folders. */
async function newStack() {
  const { services } = readCompose();
  const root = temporaryFolder();
  const ports = {};
  for (const host of Object.keys(HOSTS)) ports[host] = await freePort();
  for (const folder of ['token', 'config']) mkdirSync(join(root, folder));
  const password = await makePasswords(root);
  const local = (text) => text.replace(/(?<=\/\/|@)(\w+):\d+(?=\/|$)/gm, (_, host) => `127.0.0.1:${ports[host]}`);
  writeFileSync(join(root, 'passwords/settings.env'), local(password('settings.env')));

  const start = async (name, more = {}) => {
    const port = await freePort();
    const localise = ([setting, value]) => {
      if (/^(MONITOR_)?HOST$/.test(setting)) return [setting, '127.0.0.1'];
      if (/^(MONITOR_)?PORT$/.test(setting)) return [setting, String(port)];
      if (value.startsWith('/')) return [setting, join(root, value)];
      return [setting, local(value)];
    };
    const given = { ...imageSettings(name), ...services[name].environment };
    const env = { ...Object.fromEntries(Object.entries(given).map(localise)), SHARE_DIR: join(root, 'share'), ...more };
    const args = services[name].command ?? (name === 'stasher' ? ['schedule'] : []);
    const app = runApp(name === 'setup' ? '../docker' : name, args, { env });
    onTestFailed(() => console.error(`${name}:\n${app.stderr()}`));
    const ask = (path, headers = {}) => fetch(`http://127.0.0.1:${port}${path}`, { headers });
    const health = () => ask('/health').then(async (reply) => `${reply.status} ${(await reply.json()).status}`);
    return { name, app, ask, health };
  };

  const startServers = async () => {
    const { MINIO_ROOT_USER: accessKeyId, MINIO_ROOT_PASSWORD_FILE: secretFile } = services.s3.environment;
    const options = {
      mongodb: { args: services.mongodb.command.filter((word) => word === '--auth') },
      rabbitmq: { config: Object.fromEntries([password('rabbitmq.conf').split(' = ')]) },
      virtuoso: virtuosoOptions(services.virtuoso, root),
      s3: { accessKeyId, secretAccessKey: password('s3'), secretFile: join(root, secretFile) },
    };
    const started = Object.entries(HOSTS).map(async ([host, kind]) => {
      const server = await startServer(kind, options[host]);
      const proxy = await startProxy(server.url, ports[host]);
      onTestFinished(() => proxy.close().then(server.stop));
      return [host, { ...server, proxy }];
    });
    return Object.fromEntries(await Promise.all(started));
  };
  return { root, start, startServers, password };
}

const canRun = [...Object.values(HOSTS).map(hasServer), hasTool('docker-compose'), hasTool('zip')].every(Boolean);

test.skipIf(!canRun)('each service says which server it waits for, and exits 0 when stopped meanwhile', async () => {
  const { start } = await newStack();
  const token = { ACCESSION_TOKEN: 'a-token-for-this-test', ACCESSION_TOKEN_FILE: '' };
  const outcomes = APPS.map(async (name) => {
    const { app, health } = await start(name, token);
    const waiting = await eventually(async () => (await health()).match(/.*waiting.*/)?.[0] ?? false);
    return [name, waiting, (await app.kill('SIGTERM')).status];
  });
  expect(await Promise.all(outcomes)).toEqual(
    APPS.map((name) => [name, `503 waiting for ${name === 'export-generator' ? 'the SPARQL endpoint' : 'MongoDB'}`, 0]),
  );
});

test.skipIf(!canRun)('a delivery in the inbox reaches Virtuoso, the dumps and S3', { timeout: 300_000 }, async () => {
  const { root, start, startServers, password } = await newStack();
  const setup = await start('setup');
  const { mongodb, virtuoso, rabbitmq, s3 } = await startServers();
  expect(await setup.app).toMatchObject({ status: 0 });
  const token = readFileSync(join(root, 'token/token'), 'utf8').trim();
  expect(await (await start('setup')).app).toMatchObject({ status: 0 });
  const stranger = new MongoClient(mongodb.url);
  await expect(
    stranger
      .db()
      .collections()
      .finally(() => stranger.close()),
  ).rejects.toThrow('requires authentication');

  mkdirSync(join(root, 'var/lib/accession/config'), { recursive: true });
  writeFileSync(join(root, 'var/lib/accession/config/publish.yaml'), 'sources: all');
  const names = ['extractor', 'dashboard', 'export-generator', 'importer', 'importer', 'importer', 'stasher'];
  const all = await Promise.all(names.map((name) => start(name)));
  const [extractor, dashboard] = all;
  for (const { health } of all) await eventually(async () => expect(await health()).toBe('200 ok'));

  const inbox = join(root, 'var/lib/accession/inbox/vendor-a');
  mkdirSync(inbox);
  execFileSync('zip', ['-qj', '-r', join(inbox, 'march.zip'), join(CHECKOUT, 'examples/delivery')]);

  const query = 'SELECT ?book FROM <urn:accession:catalogue/vendor-a> { ?book a <http://schema.org/Book> }';
  await eventually(async () => {
    const user = ['--digest', '--user', `accession:${password('virtuoso')}`];
    const asked = [...user, '-H', 'accept: application/sparql-results+json', '--data-urlencode', `query=${query}`];
    const answer = execFileSync('curl', ['-s', '--noproxy', '*', ...asked, `${virtuoso.url}-auth`], {
      encoding: 'utf8',
    });
    expect(JSON.parse(answer).results.bindings).toHaveLength(BOOKS);
  });
  await eventually(async () => {
    const dump = await (await dashboard.ask('/exports/catalogue-latest.xml')).text();
    expect(dump.match(/<\/record>/g)).toHaveLength(BOOKS);
  });
  const client = new AwsClient({ ...s3, service: 's3' });
  const inBucket = async (key) => (await client.fetch(`${s3.url}/query/${key}`)).json();
  await eventually(async () => {
    let events = 0;
    for (const { day } of (await inBucket('index.json')).days) {
      events += (await inBucket(`collected/${day}/events.json`)).events.length;
    }
    expect(events).toBe(BOOKS + AUTHORS);
  });
  expect(readdirSync(inbox)).toEqual(['march.zip.done']);

  expect((await dashboard.ask('/metrics')).status).toBe(401);
  const headers = { authorization: `Bearer ${token}` };
  const texts = await Promise.all(all.map(async ({ ask }) => (await ask('/metrics', headers)).text()));
  const samples = texts.flatMap((text) => text.split('\n')).map((line) => line.split(' '));
  const valuesOf = (name) => samples.filter((sample) => sample[0] === name).map((sample) => Number(sample[1]));
  expect(valuesOf('accession_healthy')).toEqual(all.map(() => 1));
  expect(valuesOf('accession_deliveries_total{result="done"}')).toEqual([1]);
  expect(valuesOf('accession_records_total{outcome="created"}').sort()).toEqual([0, 0, BOOKS + AUTHORS]);
  expect(valuesOf('accession_chunk_seconds_count').sort()).toEqual([0, 0, 1]);
  expect(valuesOf('accession_queue_messages')).toEqual([0, 0, 0]);
  expect(valuesOf('accession_last_dump_age_seconds')).toEqual([expect.toSatisfy((age) => age > 0 && age < 300)]);
  expect(valuesOf('accession_last_stashed_day_age_seconds')).toEqual([expect.toSatisfy((age) => age < 300)]);

  rabbitmq.proxy.refuse();
  await eventually(async () => expect(await extractor.health()).toBe('503 waiting for RabbitMQ'));
  rabbitmq.proxy.resume();
  await eventually(async () => expect(await extractor.health()).toBe('200 ok'));

  const ends = await Promise.all(all.map(async ({ name, app }) => [name, (await app.kill('SIGTERM')).status]));
  expect(ends).toEqual(all.map(({ name }) => [name, 0]));
});
