import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { readSettings } from '@accession/config';
import { hasServer, hasTool, startServer } from '@accession/testing';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { pipelineSettings } from '../../apps/cli/src/settings.ts';
import { SCHEMAS } from '../../scripts/settings-page.ts';
import { setupSettings } from '../src/settings.ts';
import { APPS, imageSettings, readCompose } from './stack-files.ts';

const SERVERS = ['mongodb', 'rabbitmq', 'virtuoso', 's3'];

describe.skipIf(!hasTool('docker-compose'))('compose.yaml', () => {
  let services;
  let networks;
  beforeAll(() => {
    ({ services, networks } = readCompose());
  });

  test('holds the five apps, their four servers, the setup and the command', () => {
    expect(Object.keys(services).sort()).toEqual([...APPS, ...SERVERS, 'setup', 'accession'].sort());
  });

  test('the command has the stores of every service, and is started only when asked for', () => {
    const { environment, profiles } = services.accession;
    const stores = Object.keys(pipelineSettings).filter((name) => /MONGO|AMQP|SPARQL_ENDPOINT|S3/.test(name));
    for (const app of APPS) {
      const given = Object.entries(services[app].environment).filter(([name]) => stores.includes(name));
      expect(environment, app).toMatchObject(Object.fromEntries(given));
    }
    expect(profiles).toEqual(['commands']);
  });

  test.each([...APPS, 'setup'])("every setting of %s, and of its image, is in the app's schema and right", (name) => {
    const schema = { ...SCHEMAS, setup: setupSettings }[name];
    const { environment, build } = services[name];
    const layers = [environment, name === 'setup' ? {} : imageSettings(name)];
    expect(build.target).toBe(name);
    expect(layers.flatMap(Object.keys).filter((setting) => !(setting in schema))).toEqual([]);
    expect(() => readSettings(schema, layers)).not.toThrow();
  });

  test('the apps have the passwords that the servers are given', () => {
    const { username, password } = new URL(services.importer.environment.AMQP_URL);
    expect(services.rabbitmq.environment).toEqual({ RABBITMQ_DEFAULT_USER: username, RABBITMQ_DEFAULT_PASS: password });
    const { S3_ACCESS_KEY_ID: user, S3_SECRET_ACCESS_KEY: secret } = services.stasher.environment;
    expect(services.s3.environment).toMatchObject({ MINIO_ROOT_USER: user, MINIO_ROOT_PASSWORD: secret });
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

  test.skipIf(!hasServer('virtuoso'))('Virtuoso flushes its log, has its buffers, and indexes no words', async () => {
    const { environment, volumes } = services.virtuoso;
    const ini = {};
    for (const [name, value] of Object.entries(environment)) {
      const [, section, key] = /^VIRT_([^_]+)_(.+)$/.exec(name) ?? [];
      if (section) ini[section] = { ...ini[section], [key]: value };
    }
    const [script] = volumes.find((volume) => volume.endsWith(':/data/autoexec.isql:ro')).split(':');
    const server = await startServer('virtuoso', { ini, autoexec: readFileSync(script, 'utf8') });
    onTestFinished(server.stop);

    const sql = (text: string) =>
      execFileSync('isql-vt', [`127.0.0.1:${server.sqlPort}`, 'dba', 'dba', `exec=${text}`], { encoding: 'utf8' });
    const number = (select: string) => Number(/^\d+\s*$/m.exec(sql(`SELECT ${select}`))?.[0]);
    const fullTextRules = () => number('COUNT(*) FROM DB.DBA.RDF_OBJ_FT_RULES');
    expect(number("sys_stat('dbf_log_fsync')")).toBe(1);
    expect(sql("status('')")).toMatch(/\b170000 buffers/);
    expect(number("virtuoso_ini_item_value('Parameters', 'SchedulerInterval')")).toBe(0);
    expect(fullTextRules()).toBe(0);

    // As in a volume that was made without the script.
    sql("DB.DBA.RDF_OBJ_FT_RULE_ADD('', '', 'ALL'); SPARQL INSERT DATA { GRAPH <urn:g> { <urn:s> <urn:p> 1 } }");
    expect(fullTextRules()).toBe(1);
    await server.restart();
    expect(fullTextRules()).toBe(0);
    expect(number('COUNT(*) FROM (SPARQL SELECT ?o FROM <urn:g> { ?s ?p ?o }) AS held')).toBe(1);
  });
});
