import { readSettings } from '@accession/config';
import { hasTool } from '@accession/testing';
import { beforeAll, describe, expect, test } from 'vitest';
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

  test('holds the five apps, their four servers and the setup', () => {
    expect(Object.keys(services).sort()).toEqual([...APPS, ...SERVERS, 'setup'].sort());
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
    expect([volumes.length, healthcheck.test[0]]).toEqual([1, 'CMD']);
    expect(Object.keys(joined).map((network) => networks[network].internal)).toEqual([true]);
  });
});
