// Stashes one day from Lagotto's stand-in into MinIO, beside a bare loop that PUTs the same files from memory.
// Then ten times the events, for their memory.
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { namespaceOn, sampleDeposits, startLagotto, startServer } from '@accession/testing/standalone';
import { PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { measureApp, newFolder, report, reportRatio, secondsOf } from './parts/measure.ts';

const EVENTS = 40_000;
const WORKS = 2000;
const PARALLEL = 16;
const DAY = new Date(Date.now() - 2 * 86_400_000).toISOString().slice(0, 10);

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
const lagotto = await startLagotto();
const minio = await startServer('minio');
const { url, region, accessKeyId, secretAccessKey } = minio;
const newBucket = async (): Promise<string> => (await namespaceOn('minio', minio)).bucket;

async function stash(name: string, place: 'folder' | 'S3'): Promise<{ seconds: number; data: string }> {
  const data = newFolder();
  const env = {
    LAGOTTO_INSTANCE_URL: lagotto.url,
    S3_ENDPOINT: url,
    S3_ACCESS_KEY_ID: accessKeyId,
    S3_SECRET_ACCESS_KEY: secretAccessKey,
    S3_PARALLEL_REQUESTS: String(PARALLEL),
    ...(place === 'S3' && { ARCHIVE_S3_BUCKET: await newBucket(), QUERY_S3_BUCKET: await newBucket() }),
  };
  const measured = await measureApp('stasher', ['daily', '--until', DAY, '--data', data], env);
  report(`${name}, ${/[\d,]+ files/.exec(measured.stdout)}, ${place}`, measured);
  return { seconds: measured.seconds, data };
}

async function putAll(folder: string): Promise<number> {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  const files = paths.map((path) => ({ Key: relative(folder, path), Body: readFileSync(path) })).values();
  const Bucket = await newBucket();
  const credentials = { accessKeyId, secretAccessKey };
  const client = new S3Client({
    endpoint: url,
    region,
    credentials,
    forcePathStyle: true,
    requestChecksumCalculation: 'WHEN_REQUIRED',
  });
  const putEach = async (): Promise<void> => {
    for (const file of files)
      await client.send(new PutObjectCommand({ Bucket, ContentType: 'application/json', ...file }));
  };
  const seconds = await secondsOf(() => Promise.all(Array.from({ length: PARALLEL }, putEach)));
  client.destroy();
  report(`bare loop, ${paths.length} files, ${PARALLEL} PUTs at once`, { seconds });
  return seconds;
}

try {
  lagotto.deposits.set(DAY, sampleDeposits(DAY, EVENTS, WORKS));
  const { data } = await stash(`${EVENTS} events`, 'folder');
  // The stasher goes first, so that it is the one to meet a cold server.
  const { seconds } = await stash(`${EVENTS} events`, 'S3');
  reportRatio("time to the bare loop's", seconds / (await putAll(data)));

  lagotto.deposits.set(DAY, sampleDeposits(DAY, 10 * EVENTS, WORKS));
  await stash(`${10 * EVENTS} events`, 'S3');
} finally {
  await Promise.all([lagotto.close(), minio.stop()]);
}
