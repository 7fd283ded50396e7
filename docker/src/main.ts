import { readSettings, UsageError } from '@accession/config';
import { createLogger } from '@accession/logger';
import { EXIT, messageOf, PATIENCE_MS, type Program, retry } from '@accession/service';
import { AwsClient } from 'aws4fetch';
import { makeMongoUser } from './mongodb-user.ts';
import { keepSecret, writePasswords } from './passwords.ts';
import { passwordSettings, type SetupSettings, setupSettings } from './settings.ts';

const REQUEST_MS = 10_000;

/**
 * With the argument `passwords`, makes those before the servers start. Otherwise it makes the dashboard's token, MongoDB's
 * user and the two buckets. What is there already stays.
 */
export const main: Program = async ({ args, layers, signal }) => {
  if (args[0] === 'passwords') {
    await writePasswords(readSettings(passwordSettings, layers));
    return EXIT.ok;
  }
  const settings = readSettings(setupSettings, layers);
  const log = createLogger('setup', { level: 'info' });
  const retryWhileServerIsAway = (server: string, work: () => Promise<void>): Promise<void> =>
    retry(work, {
      forMs: PATIENCE_MS.service,
      when: (error) => !(error instanceof UsageError),
      onRetry: (error) => log.info(`waiting for ${server}: ${messageOf(error)}`),
      signal,
    });
  const { MONGO_URI, ARCHIVE_S3_BUCKET, QUERY_S3_BUCKET } = settings;
  await keepSecret(settings.ACCESSION_TOKEN_FILE);
  if (MONGO_URI) await retryWhileServerIsAway('MongoDB', () => makeMongoUser(MONGO_URI));
  for (const bucket of [ARCHIVE_S3_BUCKET, QUERY_S3_BUCKET])
    await retryWhileServerIsAway('S3', () => makeBucket(bucket, settings));
  log.info('for the token, run: docker compose exec dashboard cat /token/token');
  return EXIT.ok;
};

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
