import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { createServer } from 'node:https';
import { findOnPath, hasServer, hasTool, makeCertificate, sharedServer, temporaryFolder } from '@accession/testing';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { installation } from './accession.ts';
import { serving } from './serving.ts';

export const HAS_CHROMIUM = hasTool('chromium');
export const DESKTOP = { width: 1200, height: 800 };
export const PHONE = { width: 320, height: 640 };

/**
 * Where a desk can stand. `start` gives what `serving` gives, and `open(desk)` then shows its first page to staff.
 * Use it as `describe.each(DESKS)`, or start only `DESKS[0]` for a test that the place cannot affect.
 */
export const DESKS = [
  { place: 'with no server', isThere: true, start: (env = {}) => serving({ env }) },
  {
    place: 'on MongoDB and S3, behind an HTTPS proxy',
    isThere: ['mongodb', 'minio'].every(hasServer),
    async start(env = {}) {
      const token = 'a-token-for-this-test';
      const accession = installation({ ...(await onMongoAndS3()), ACCESSION_TOKEN: token, ...env });
      const desk = await serving({ accession, token });
      return { ...desk, token, address: await httpsProxyTo(desk.url) };
    },
  },
];

/** One Chromium for the tests of the file or `describe` that calls this. It gives the function that opens a page. */
export function inChromium() {
  let browser;
  beforeAll(async () => {
    const args = ['--disable-gpu', '--disable-quic'];
    browser = await chromium.launch({ executablePath: findOnPath('chromium'), args });
  });
  afterAll(() => browser?.close());

  /** `faults` gathers whatever a page must not do: fail, break its policy, open a dialog, or ask another host. */
  return async function open({ url, address = url, token = undefined }, viewport = DESKTOP) {
    const page = await browser.newPage({ viewport, baseURL: address, ignoreHTTPSErrors: true });
    onTestFinished(() => page.close());
    page.setDefaultTimeout(60_000);
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
    page.on('dialog', (dialog) => faults.push(dialog.type()) && dialog.dismiss());
    page.on('request', (asked) => asked.url().startsWith(address) || faults.push(asked.url()));
    await page.goto('/');
    const link = (name) => page.getByRole('link', { name, exact: true });
    const button = (name) => page.getByRole('button', { name, exact: true });
    const state = (word) => page.locator('#summary .state', { hasText: word }).waitFor();
    if (token) {
      await page.getByLabel('Token').fill(token);
      await button('Sign in').click();
      await button('Sign out').waitFor();
    }
    return { page, faults, link, button, state };
  };
}

async function onMongoAndS3() {
  const [mongo, s3] = await Promise.all(['mongodb', 'minio'].map(sharedServer));
  return {
    MONGO_URI: mongo.url,
    MONGO_DATABASE: mongo.database,
    S3_ENDPOINT: s3.url,
    S3_ACCESS_KEY_ID: s3.accessKeyId,
    S3_SECRET_ACCESS_KEY: s3.secretAccessKey,
    ARCHIVE_S3_BUCKET: s3.bucket,
    QUERY_S3_BUCKET: s3.bucket,
  };
}

/** A proxy that does what docs/reference/dashboard.md asks of nginx, until the test ends. It gives its address. */
async function httpsProxyTo(url) {
  const { certificateFile, keyFile } = makeCertificate(temporaryFolder());
  const proxy = createServer({ cert: readFileSync(certificateFile), key: readFileSync(keyFile) }, (asked, answer) => {
    const headers = { ...asked.headers, 'x-forwarded-for': asked.socket.remoteAddress };
    const passed = request(url, { path: asked.url, method: asked.method, headers, agent: false }, (response) =>
      response.pipe(answer.writeHead(response.statusCode, response.headers)),
    );
    asked.pipe(passed.on('error', () => answer.destroy()));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());
  return `https://127.0.0.1:${proxy.address().port}`;
}
