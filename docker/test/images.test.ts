import { execFileSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { chmodSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { eventually, freePort, hasServer, hasTool, sharedServer } from '@accession/testing';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { asRoot, canBuildImages, openBuilder } from './buildah.ts';
import { APPS, CHECKOUT } from './stack-files.ts';

const NODE = 1000;
const DATA = '/var/lib/accession';

// The tests run in order, and hand one delivery on through a data folder.
describe.skipIf(!(await canBuildImages()) || !hasTool('7z') || !hasServer('minio'))('the images', () => {
  const images = {};
  let builder;
  let folder;
  let volumes;

  const folderOf = async (owner, ...path) => {
    await asRoot('install', '-d', '-o', String(owner), '-g', String(owner), join(folder, ...path));
    return join(folder, ...path);
  };

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'accession-images-'));
    chmodSync(folder, 0o755);
    builder = await openBuilder(folder, CHECKOUT);
    for (const target of [...APPS, 'cli', 'setup']) images[target] = await builder.build(target);
    volumes = { [DATA]: await folderOf(NODE, 'data') };
  }, 600_000);
  afterAll(() => builder?.remove());

  const run = (name, args, options) => images[name].run([...images[name].config.Entrypoint, ...args], options);

  /** Starts it as an engine would, but on loopback, and waits until its own health check passes. */
  async function start(name, { entrypoint, ...options }) {
    const { config } = images[name];
    const port = String(await freePort());
    const place = config.Env.some((line) => line.startsWith('PORT='))
      ? { HOST: '127.0.0.1', PORT: port }
      : { MONITOR_HOST: '127.0.0.1', MONITOR_PORT: port };
    const env = { ...place, ...options.env };
    const check = () => images[name].run(config.Healthcheck.Test.slice(1), { env });
    const service = images[name].run(entrypoint ?? [...config.Entrypoint, ...(config.Cmd ?? [])], { ...options, env });
    const pid = await service.pid;
    onTestFinished(async () => void (service.running() && (await asRoot('kill', '-KILL', String(pid)))));
    await eventually(async () => !service.running() || (await check()).status === 0);
    if (!service.running()) throw new Error((await service).stderr);
    return {
      url: `http://${env.HOST ?? env.MONITOR_HOST}:${env.PORT ?? env.MONITOR_PORT}`,
      user: Number(/^Uid:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]),
      stop: () => asRoot('kill', '-TERM', String(pid)).then(() => service),
      check,
    };
  }

  test.each([
    ['fetcher', []],
    ['extractor', ['zlib-streams']],
    ['importer', []],
    ['export-generator', ['oxigraph']],
    ['stasher', []],
    ['forwarder', []],
    ['dashboard', []],
  ])('%s holds its own app, and of the modules only SQLite and %j', async (name, modules) => {
    const { stdout } = await images[name].run(['bash', '-c', 'ls node_modules; ls /source; node dist/main.js --help']);
    const [listing, usage] = stdout.split('Usage: ');
    expect(listing.trim().split('\n')).toEqual(['@photostructure', 'node-addon-api', 'node-gyp-build', ...modules]);
    expect(usage).toMatch(new RegExp(`^accession ${name} `));
  });

  test.each(['extractor', 'cli'])('%s has the programs for the rarer archives', async (name) => {
    const { stdout } = await images[name].run(['bash', '-c', 'bsdtar --version; bsdcat --version']);
    expect(stdout).toMatch(/^bsdtar .*\nbsdcat /);
  });

  test('the extractor is given settings with dots in their names', async () => {
    const { status, stderr } = await run('extractor', [], { env: { 'jms.maxConnections': 'many' } });
    expect([status, stderr]).toEqual([2, expect.stringContaining('jms.maxConnections is "many"')]);
  });

  test.each([
    ['a user of the host', 4321, 4321],
    ['root', 0, NODE],
  ])("the extractor renames in a new folder in an inbox of %s's, and not as root", async (_, owner, user) => {
    const delivery = join(folder, `delivery-${owner}`);
    mkdirSync(delivery, 0o755);
    execFileSync('7z', ['a', '-mm=Deflate64', join(delivery, 'march.zip'), join(CHECKOUT, 'examples/delivery')]);
    const inbox = await folderOf(owner, `inbox-${owner}`);
    const sharing = images.setup.run(['/app/share-inbox'], {
      user: 'root:node',
      dropsCapabilities: true,
      volumes: { [`${DATA}/inbox`]: inbox },
    });
    const stopSharing = async () => void (sharing.running() && (await asRoot('kill', String(await sharing.pid))));
    onTestFinished(stopSharing);
    const extractor = await start('extractor', {
      entrypoint: ['/app/start-as-inbox-owner', '--watch'],
      user: 'root',
      env: { EXTRACTOR_MODE: 'records' },
      volumes: { [DATA]: user === NODE ? volumes[DATA] : await folderOf(NODE, 'other'), [`${DATA}/inbox`]: inbox },
    });
    // As in the quick start, the inbox's owner copies a folder into it while the stack runs.
    const asOwner = ['setpriv', `--reuid=${owner}`, `--regid=${owner}`, '--clear-groups'];
    await asRoot(...asOwner, 'cp', '-r', delivery, join(inbox, 'vendor-a'));
    await eventually(() => expect(readdirSync(join(inbox, 'vendor-a'))).toEqual(['march.zip.done']));
    expect([extractor.user, (await extractor.stop()).status]).toEqual([user, 0]);
    expect(statSync(join(inbox, 'vendor-a')).gid).toBe(user);
    expect(readFileSync(`/proc/${await sharing.pid}/status`, 'utf8')).toMatch(/^CapEff:\s+0+$/m);
    await stopSharing();
    expect(await sharing).toMatchObject({ status: 0, stderr: '' });
  });

  test('the importer loads the job, and its health check fails once it is gone', async () => {
    const importer = await start('importer', { env: { TARGET: 'catalogue' }, volumes });
    await eventually(async () => {
      expect(await (await fetch(`${importer.url}/metrics`)).text()).toContain('{outcome="created"} 11\n');
    });
    expect([importer.user, (await importer.stop()).status]).toEqual([NODE, 0]);
    expect((await importer.check()).status).toBe(1);
  });

  test("the export generator listens on port 80, and writes in root's /share as another user", async () => {
    const [share, config] = [await folderOf(0, 'share'), join(folder, 'config')];
    mkdirSync(config);
    writeFileSync(join(config, 'csv-export.sparql'), 'SELECT ?book { ?book a <http://schema.org/Book> }');
    const exporter = await start('export-generator', {
      // The container shares this machine's network, so it takes a loopback address that nobody else has.
      env: { HOST: `127.80.${randomInt(256)}.${randomInt(1, 255)}`, PORT: '80', MU_SPARQL_ENDPOINT: '' },
      volumes: { ...volumes, '/share': share, '/config': config },
    });
    expect((await fetch(`${exporter.url}/export-tasks`, { method: 'POST' })).status).toBe(202);
    const dump = join(share, 'exports/mandaten-latest.csv');
    await eventually(() => expect(readFileSync(dump, 'utf8').trim().split('\n')).toHaveLength(1 + 7));
    expect([statSync(share).uid, statSync(dump).uid]).toEqual([0, NODE]);
    expect([exporter.user, (await exporter.stop()).status]).toEqual([NODE, 0]);
  });

  test('the command finds that what the services made agrees', async () => {
    const { status, stdout } = await run('cli', ['check'], { volumes });
    expect([status, stdout]).toEqual([0, expect.stringContaining('11 records')]);
  });

  test('the stasher fills the buckets that the setup has made, and the dashboard takes its token', async () => {
    const { url, accessKeyId, secretAccessKey, namespace } = await sharedServer('minio');
    const env = {
      ...{ S3_ENDPOINT: url, S3_ACCESS_KEY_ID: accessKeyId, S3_SECRET_ACCESS_KEY: secretAccessKey },
      ...{ ARCHIVE_S3_BUCKET: `${namespace}-archive`, QUERY_S3_BUCKET: `${namespace}-query` },
      ...{ ACCESSION_TOKEN_FILE: '/token/token', STASH_AFTER_JOBS: 'true' },
    };
    const options = { env, volumes: { ...volumes, '/token': await folderOf(0, 'token') } };
    expect(await run('setup', [], options)).toMatchObject({ status: 0 });

    const services = [await start('stasher', options), await start('dashboard', options)];
    const ask = (path, headers) => fetch(services[1].url + path, { headers });
    const authorization = `Bearer ${readFileSync(join(folder, 'token/token'), 'utf8').trim()}`;
    await eventually(async () =>
      expect(await (await ask('/index.json', { authorization })).text()).toContain('"total-events":11'),
    );
    expect((await ask('/')).status).toBe(401);
    expect(await (await ask('/', { authorization })).text()).toContain('march.zip');
    for (const service of services) expect([service.user, (await service.stop()).status]).toEqual([NODE, 0]);
  });
});
