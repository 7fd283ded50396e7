import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import { readSettings, UsageError } from '@accession/config';
import { createLogger } from '@accession/logger';
import { EXIT, messageOf, PATIENCE_MS, type Program, retry } from '@accession/service';
import { AwsClient } from 'aws4fetch';
import { type SetupSettings, setupSettings } from './settings.ts';

const REQUEST_MS = 10_000;

/** Makes the dashboard's token and the two buckets, unless they are there. */
export const main: Program = async ({ layers, signal }) => {
  const settings = readSettings(setupSettings, layers);
  const log = createLogger('setup', { level: 'info' });
  await makeToken(settings.ACCESSION_TOKEN_FILE);
  for (const bucket of [settings.ARCHIVE_S3_BUCKET, settings.QUERY_S3_BUCKET]) {
    await retry(() => makeBucket(bucket, settings), {
      forMs: PATIENCE_MS.service,
      when: (error) => !(error instanceof UsageError),
      onRetry: (error) => log.info(`waiting for S3: ${messageOf(error)}`),
      signal,
    });
  }
  log.info('for the token, run: docker compose exec dashboard cat /token/token');
  return EXIT.ok;
};

async function makeToken(path: string): Promise<void> {
  if (existsSync(path)) return;
  // The dashboard's user is not known here. Only its container and this one have the volume.
  await writeFile(`${path}.part`, `${randomBytes(24).toString('hex')}\n`, { mode: 0o644, flush: true });
  await rename(`${path}.part`, path);
}

async function makeBucket(bucket: string, settings: SetupSettings): Promise<void> {
  const keys = { accessKeyId: settings.S3_ACCESS_KEY_ID, secretAccessKey: settings.S3_SECRET_ACCESS_KEY };
  const client = new AwsClient({ ...keys, service: 's3', region: 'us-east-1', retries: 0 });
  const request = { method: 'PUT', signal: AbortSignal.timeout(REQUEST_MS) };
  const response = await client.fetch(new URL(bucket, settings.S3_ENDPOINT), request);
  const code = /<Code>(\w+)</.exec(await response.text())?.[1];
  if (response.ok || code === 'BucketAlreadyOwnedByYou') return;
  const message = `the bucket ${bucket} cannot be made: ${response.status} ${code ?? ''}`;
  throw response.status < 500 ? new UsageError(message) : new Error(message);
}
