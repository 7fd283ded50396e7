import { execFileSync } from 'node:child_process';
import { parseEnv } from 'node:util';
import { readSettings } from '@accession/config';
import { hasServer, hasTool, startServer, temporaryFolder } from '@accession/testing';
import { connect } from 'amqplib';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { pipelineSettings } from '../../apps/cli/src/settings.ts';
import { SCHEMAS } from '../../scripts/reference/settings-page.ts';
import { setupSettings } from '../src/settings.ts';
import { APPS, imageSettings, makePasswords, readCompose, virtuosoOptions } from './stack-files.ts';

const SERVERS = ['mongodb', 'rabbitmq', 'virtuoso', 's3'];

describe.skipIf(!hasTool('docker-compose'))('compose.yaml', () => {
  let services;
  let networks;
  beforeAll(() => {
    ({ services, networks } = readCompose());
  });

  test('holds the apps, their four servers, three helpers and the command', () => {
    const helpers = ['passwords', 'setup', 'share-inbox'];
    expect(Object.keys(services).sort()).toEqual([...APPS, ...SERVERS, ...helpers, 'accession'].sort());
  });

  test('the command has the stores of every service, and is started only when asked for', () => {
    const { environment, profiles } = services.accession;
    const stores = Object.keys(pipelineSettings).filter((name) => /MONGO|AMQP|SPARQL_ENDPOINT|S3/.test(name));
    for (const app of APPS) {
      const given = Object.entries(services[app].environment).filter(([name, value]) => value && stores.includes(name));
      expect(environment, app).toMatchObject(Object.fromEntries(given));
    }
    expect(profiles).toEqual(['commands']);
  });

  test.each([...APPS, 'setup'])(
    "every setting of %s, and of its image, is in the app's schema and right",
    async (name) => {
      const schema = { ...SCHEMAS, setup: setupSettings }[name];
      const { build, volumes } = services[name];
      const { ACCESSION_SETTINGS, ...environment } = services[name].environment;
      expect([ACCESSION_SETTINGS, volumes]).toEqual([
        '/passwords/settings.env',
        expect.arrayContaining(['passwords:/passwords:ro']),
      ]);
      const file = parseEnv((await makePasswords(temporaryFolder()))('settings.env'));
      const layers = [environment, name === 'setup' ? {} : imageSettings(name)];
      expect(build.target).toBe(name);
      expect(layers.flatMap(Object.keys).filter((setting) => !(setting in schema))).toEqual([]);
      expect(() => readSettings(schema, [...layers, file])).not.toThrow();
    },
  );

  test.each(['forwarder', 'accession'])("%s keeps a destination's relative folder on a volume", (name) => {
    const { environment, volumes } = services[name];
    expect(volumes).toContain(`outbox:${environment.OUTBOX_DIR}:rw`);
  });

  test('all apps have the same config folder', () => {
    for (const name of [...APPS, 'accession']) {
      expect(services[name].volumes, name).toContainEqual(
        expect.stringMatching(/\/config:\/var\/lib\/accession\/config:ro$/),
      );
    }
  });

  test('only the dashboard may write there, and only to the profiles', () => {
    const writable = (name) => services[name].volumes.filter((one) => /accession\/config.*(?<!:ro)$/.test(one));
    expect([...APPS, 'accession'].flatMap((name) => writable(name).map((one) => [name, one]))).toEqual([
      ['dashboard', expect.stringMatching(/\/config\/sources:\/var\/lib\/accession\/config\/sources(:rw)?$/)],
    ]);
  });

  test('the service that stays root has no capability, no network, and only the inbox to write in', () => {
    expect(services['share-inbox']).toMatchObject({
      entrypoint: ['/app/share-inbox'],
      user: 'root:node',
      cap_drop: ['ALL'],
      read_only: true,
      network_mode: 'none',
      volumes: [expect.stringMatching(/:\/var\/lib\/accession\/inbox(:rw)?$/)],
    });
  });

  test('each stack makes passwords of its own, keeps them, and takes one that is given', async () => {
    const root = temporaryFolder();
    const names = ['mongodb', 'rabbitmq', 'virtuoso', 'virtuoso-dba', 's3'];
    const [first, other] = [names.map(await makePasswords(root)), names.map(await makePasswords(temporaryFolder()))];
    expect(new Set([...first, ...other]).size).toBe(10);
    expect(names.map(await makePasswords(root, { S3_PASSWORD: 'chosen123' }))).toEqual([
      ...first.slice(0, 4),
      'chosen123',
    ]);
  });

  test('only the dashboard is published, on loopback', () => {
    const published = Object.keys(services).filter((name) => services[name].ports);
    expect(published).toEqual(['dashboard']);
    expect(services.dashboard.ports).toEqual([expect.stringMatching(/^127\.0\.0\.1:8080:8080/)]);
  });

  test.each(SERVERS)('%s has a pinned version, a volume, a health check and no way out', (name) => {
    const { image, volumes, healthcheck, networks: joined } = services[name];
    expect(image).toMatch(/:(\d+\.\d+\.\d+|RELEASE\.[\dTZ-]+)$/);
    expect([volumes.filter((volume) => volume.startsWith(`${name}:`)).length, healthcheck.test[0]]).toEqual([1, 'CMD']);
    expect(Object.keys(joined).map((network) => networks[network].internal)).toEqual([true]);
  });

  test.skipIf(!hasServer('virtuoso'))(
    'Virtuoso flushes its log, has its buffers, indexes no words, and wants a password',
    async () => {
      const root = temporaryFolder();
      const password = await makePasswords(root);
      const server = await startServer('virtuoso', virtuosoOptions(services.virtuoso, root));
      onTestFinished(server.stop);

      const sql = (text: string) =>
        execFileSync('isql-vt', [`127.0.0.1:${server.sqlPort}`, 'dba', password('virtuoso-dba'), `exec=${text}`], {
          encoding: 'utf8',
        });
      const number = (select: string) => Number(/^\d+\s*$/m.exec(sql(`SELECT ${select}`))?.[0]);
      const fullTextRules = () => number('COUNT(*) FROM DB.DBA.RDF_OBJ_FT_RULES');
      expect(number("sys_stat('dbf_log_fsync')")).toBe(1);
      expect(sql("status('')")).toMatch(/\b170000 buffers/);
      expect(number("virtuoso_ini_item_value('Parameters', 'SchedulerInterval')")).toBe(0);
      expect(fullTextRules()).toBe(0);

      // As in a volume that was made without the script.
      sql("DB.DBA.RDF_OBJ_FT_RULE_ADD('', '', 'ALL'); SPARQL INSERT DATA { GRAPH <urn:g> { <urn:s> <urn:p> 1 } }");
      sql(`GRANT SPARQL_UPDATE TO "SPARQL"; DB.DBA.RDF_DEFAULT_USER_PERMS_SET('nobody', 7)`);
      expect(fullTextRules()).toBe(1);
      await server.restart();
      const anonymous = async (path) => (await fetch(new URL(path, server.url))).text();
      for (const path of ['/sparql', '/sparql/', '/sparql-auth', '/SPARQL']) {
        expect(
          await anonymous(`${path}?query=${encodeURIComponent('SELECT * { GRAPH <urn:g> { ?s ?p ?o } }')}`),
          path,
        ).not.toContain('urn:s');
      }
      expect(await anonymous('/sparql-graph-crud?graph=urn:g')).not.toContain('urn:s');
      expect(fullTextRules()).toBe(0);
      expect(number('COUNT(*) FROM (SPARQL SELECT ?o FROM <urn:g> { ?s ?p ?o }) AS held')).toBe(1);
    },
  );

  test.skipIf(!hasServer('rabbitmq'))('RabbitMQ takes a new password on a volume that has an old one', async () => {
    const root = temporaryFolder();
    const old = await makePasswords(root, { RABBITMQ_PASSWORD: 'stack-only' });
    const server = await startServer('rabbitmq', { config: Object.fromEntries([old('rabbitmq.conf').split(' = ')]) });
    onTestFinished(server.stop);
    const takes = (password) =>
      connect(server.url.replace('guest:guest', `accession:${password}`)).then(
        (connection) => connection.close().then(() => true),
        () => false,
      );
    expect(await takes('stack-only')).toBe(true);
    await makePasswords(root, { RABBITMQ_PASSWORD: 'changed123' });
    await server.restart();
    expect([await takes('stack-only'), await takes('changed123')]).toEqual([false, true]);
  });
});

test("the export generator's image has the endpoint that mu-javascript-template gives to lblod's", () => {
  expect(imageSettings('export-generator').MU_SPARQL_ENDPOINT).toBe('http://database:8890/sparql');
});
