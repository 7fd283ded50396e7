// Stashes one day from Lagotto's stand-in into MinIO, beside a bare loop that PUTs the same files from memory.
// Then ten times the events, for their memory. Run `pnpm run build` first.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { namespaceOn, sampleDeposits, spawnApp, startLagotto, startServer } from '@accession/testing/standalone';
import { PutObjectCommand, S3Client } from '@aws-sdk/client-s3';

const EVENTS = 40_000;
const WORKS = 2000;
const PARALLEL = 16;
const DAY = new Date(Date.now() - 2 * 86_400_000).toISOString().slice(0, 10);

// Linux hands a parent's maxRSS on to its child, so the child reads its own high-water mark.
const REPORT_PEAK = `import { readFileSync } from 'node:fs';
  process.on('exit', () => console.error(/VmHWM.*/.exec(readFileSync('/proc/self/status', 'utf8'))[0]));`;

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
const scratch = mkdtempSync(join(tmpdir(), 'accession-bench-'));
const lagotto = await startLagotto();
const minio = await startServer('minio');
const { url, region, accessKeyId, secretAccessKey } = minio;
const newBucket = async (): Promise<string> => (await namespaceOn('minio', minio)).bucket;

async function stash(name: string, place: 'folder' | 'S3'): Promise<{ seconds: number; data: string }> {
  const data = mkdtempSync(join(scratch, 'data-'));
  const env = {
    NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(REPORT_PEAK)}`,
    LAGOTTO_INSTANCE_URL: lagotto.url,
    S3_ENDPOINT: url,
    S3_ACCESS_KEY_ID: accessKeyId,
    S3_SECRET_ACCESS_KEY: secretAccessKey,
    S3_PARALLEL_REQUESTS: String(PARALLEL),
    ...(place === 'S3' && { ARCHIVE_S3_BUCKET: await newBucket(), QUERY_S3_BUCKET: await newBucket() }),
  };
  const began = performance.now();
  const { status, stdout, stderr } = await spawnApp('stasher', ['daily', '--until', DAY, '--data', data], { env });
  const seconds = (performance.now() - began) / 1000;
  if (status !== 0) throw new Error(stderr);
  const megabytes = (Number(/VmHWM:\s*(\d+)/.exec(stderr)?.[1]) * 1024) / 1e6;
  const files = /[\d,]+ files/.exec(stdout);
  console.log(`${name}, ${files}, ${place}: ${seconds.toFixed(1)} s, peak ${megabytes.toFixed(0)} MB`);
  return { seconds, data };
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
  const began = performance.now();
  const putEach = async (): Promise<void> => {
    for (const file of files)
      await client.send(new PutObjectCommand({ Bucket, ContentType: 'application/json', ...file }));
  };
  await Promise.all(Array.from({ length: PARALLEL }, putEach));
  const seconds = (performance.now() - began) / 1000;
  client.destroy();
  console.log(`bare loop, ${paths.length} files, ${PARALLEL} PUTs at once: ${seconds.toFixed(1)} s`);
  return seconds;
}

try {
  lagotto.deposits.set(DAY, sampleDeposits(DAY, EVENTS, WORKS));
  const { data } = await stash(`${EVENTS} events`, 'folder');
  // The stasher goes first, so that it is the one to meet a cold server.
  const { seconds } = await stash(`${EVENTS} events`, 'S3');
  console.log(`ratio to the bare loop: ${(seconds / (await putAll(data))).toFixed(2)}`);

  lagotto.deposits.set(DAY, sampleDeposits(DAY, 10 * EVENTS, WORKS));
  await stash(`${10 * EVENTS} events`, 'S3');
} finally {
  await Promise.all([lagotto.close(), minio.stop()]);
  rmSync(scratch, { recursive: true });
}
