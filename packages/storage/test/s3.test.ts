import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { buffer, text } from 'node:stream/consumers';
import { UsageError } from '@accession/config';
import { collect, hasServer, sharedServer } from '@accession/testing';
import {
  CreateBucketCommand,
  CreateMultipartUploadCommand,
  HeadObjectCommand,
  ListMultipartUploadsCommand,
  PutObjectLockConfigurationCommand,
  S3Client,
} from '@aws-sdk/client-s3';
import { describe, expect, onTestFinished, test } from 'vitest';
import { inPieces, storageContract } from './contract.ts';
import { open } from './open-storage.ts';

const MIB = 1024 * 1024;

function openBucket({ url, bucket, accessKeyId, secretAccessKey }, layer = {}, patienceMs = undefined) {
  const settings = { S3_ENDPOINT: url, S3_ACCESS_KEY_ID: accessKeyId, S3_SECRET_ACCESS_KEY: secretAccessKey };
  return open({ bucket, folder: '' }, { ...settings, ...layer }, patienceMs);
}

function clientOf({ url: endpoint, region, accessKeyId, secretAccessKey }) {
  const client = new S3Client({
    endpoint,
    region,
    forcePathStyle: true,
    credentials: { accessKeyId, secretAccessKey },
  });
  onTestFinished(() => client.destroy());
  return client;
}

/** A new bucket on MinIO, behind a server that first lets `meddle` see each request. It gives true if it has answered. */
async function bucketBehind(meddle) {
  const minio = await sharedServer('minio');
  const server = createServer((request, response) => {
    if (meddle(request, response)) return void request.resume();
    const { method, headers, url: path } = request;
    const passOn = (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    request.pipe(forward(minio.url, { method, headers, path }, passOn).on('error', () => response.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { ...minio, url: `http://127.0.0.1:${server.address().port}` };
}

const refuse = (response, status, code) =>
  response.writeHead(status).end(`<Error><Code>${code}</Code><Message>${code}</Message></Error>`);

describe.skipIf(!hasServer('minio'))('on MinIO', () => {
  storageContract(async () => {
    const minio = await sharedServer('minio');
    return () => openBucket(minio);
  });

  test("a store that refuses the SDK's checksum headers works, and every file is application/json", async () => {
    const types = new Set();
    const storage = await openBucket(
      await bucketBehind(({ headers, url }, response) => {
        if (/PutObject|\?uploads=$/.test(url)) types.add(headers['content-type']);
        return /checksum|trailer/.test(Object.keys(headers).join()) && refuse(response, 501, 'NotImplemented');
      }),
    );
    await storage.write('a/small.json', '{}');
    await storage.write('a/large.json', inPieces(Buffer.alloc(8 * MIB + 1)));
    await storage.remove(['a/large.json']);
    expect(await collect(storage.list('a/'))).toEqual(['a/small.json']);
    expect(await text(storage.read('a/small.json'))).toBe('{}');
    expect([...types]).toEqual(['application/json']);
  });

  test('a bucket with Object Lock takes small and large files, and each body has its Content-MD5', async () => {
    const checksums = [];
    const minio = await bucketBehind(({ url, headers }) => {
      if (/PutObject|UploadPart/.test(url) && url.includes('.json')) checksums.push(headers['content-md5']);
    });
    const client = clientOf(minio);
    const Bucket = `${minio.bucket}-locked`;
    await client.send(new CreateBucketCommand({ Bucket, ObjectLockEnabledForBucket: true }));
    const Rule = { DefaultRetention: { Mode: 'GOVERNANCE', Days: 1 } };
    await client.send(
      new PutObjectLockConfigurationCommand({
        Bucket,
        ObjectLockConfiguration: { ObjectLockEnabled: 'Enabled', Rule },
      }),
    );

    const storage = await openBucket({ ...minio, bucket: Bucket });
    await storage.write('small.json', '[]');
    await storage.write('small.json', 'abc');
    await storage.write('large.json', inPieces(Buffer.concat([Buffer.alloc(8 * MIB), Buffer.from('abc')])));
    expect(await text(storage.read('small.json'))).toBe('abc');
    expect(await buffer(storage.read('large.json'))).toHaveLength(8 * MIB + 3);
    expect((await client.send(new HeadObjectCommand({ Bucket, Key: 'large.json' }))).ObjectLockMode).toBe('GOVERNANCE');
    // The digest of "abc" is that of RFC 1321, appendix A.5.
    const ofAbc = Buffer.from('900150983cd24fb0d6963f7d28e17f72', 'hex').toString('base64');
    expect(checksums.filter((checksum) => checksum === ofAbc)).toHaveLength(2);
    expect(checksums).toEqual(Array(4).fill(expect.any(String)));
  });

  test('403 for a missing key is an error that names the missing right, and is not tried again', async () => {
    let requests = 0;
    const bucket = await bucketBehind((_, response) => ++requests && refuse(response, 403, 'AccessDenied'));
    await expect(openBucket(bucket)).rejects.toThrow(/cannot read s3:\/\/test-.*s3:ListBucket/);
    expect(requests).toBe(1);
  });

  test.each([
    [{ bucket: 'not-made' }, 'no such bucket'],
    [{ accessKeyId: 'unknown' }, 'S3_ACCESS_KEY_ID'],
    [{ secretAccessKey: 'mistyped' }, 'S3_SECRET_ACCESS_KEY'],
    [{ secretAccessKey: '' }, 'set both'],
  ])('%j is a wrong setting', async (wrong, message) => {
    const error = await openBucket({ ...(await sharedServer('minio')), ...wrong }).catch((error) => error);
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toContain(message);
  });

  test.each([
    ['a 503', (response) => refuse(response, 503, 'SlowDown')],
    ['a broken connection', (response) => response.destroy()],
  ])('every kind of request is sent again after %s', async (_, fail) => {
    const seen = new Set();
    const bucket = await bucketBehind(
      ({ method, url, headers }, response) =>
        seen.size < seen.add(method + url + headers.range).size && (fail(response) ?? true),
    );
    const storage = await openBucket(bucket);
    const bytes = randomBytes(8 * MIB + 1);
    await storage.write('a/large.json', inPieces(bytes));
    expect((await buffer(storage.read('a/large.json'))).equals(bytes)).toBe(true);
    await storage.remove(['a/large.json']);
    expect(await collect(storage.list('a/'))).toEqual([]);
  });

  test('a body that stalls runs into the deadline, which the error names', async () => {
    const bucket = await bucketBehind(
      (_, response) => response.writeHead(206, { 'content-length': 9 }).write('{') || true,
    );
    await expect(openBucket(bucket, { S3_TIMEOUT_SECONDS: '1' }, 0)).rejects.toThrow('1 s (S3_TIMEOUT_SECONDS)');
  });

  test('writes run side by side up to the setting, and a refused one ends them', async () => {
    let [running, most, puts] = [0, 0, 0];
    const bucket = await bucketBehind(({ method, url }, response) => {
      if (method !== 'PUT') return false;
      puts++;
      most = Math.max(most, ++running);
      response.on('finish', () => running--);
      return url.includes('/20.json') && refuse(response, 403, 'AccessDenied');
    });
    const storage = await openBucket(bucket, { S3_PARALLEL_REQUESTS: '3' });
    const files = Array.from({ length: 500 }, (_, index) => ({ key: `${index}.json`, content: '{}' }));
    await expect(storage.writeAll(files)).rejects.toThrow(/20\.json.*s3:PutObject/);
    expect(most).toBeGreaterThan(1);
    expect(most).toBeLessThanOrEqual(3);
    expect(puts).toBeLessThan(500);
    expect(running).toBe(0);
  });

  test('a listing goes on past its first page', async () => {
    const page = (key, rest = '') =>
      `<ListBucketResult><Contents><Key>${key}</Key></Contents>${rest}</ListBucketResult>`;
    const first = page('a/1', '<IsTruncated>true</IsTruncated><NextContinuationToken>two</NextContinuationToken>');
    const bucket = await bucketBehind(
      ({ url }, response) => url.includes('list-type') && response.end(url.includes('token=two') ? page('a/2') : first),
    );
    expect(await collect((await openBucket(bucket)).list('a/'))).toEqual(['a/1', 'a/2']);
  });

  test('the upload that a killed process began is aborted when its file is written again', async () => {
    const minio = await sharedServer('minio');
    const storage = await openBucket(minio);
    const [client, Bucket] = [clientOf(minio), minio.bucket];
    const unfinished = async () =>
      (await client.send(new ListMultipartUploadsCommand({ Bucket, Prefix: 'large.json' }))).Uploads ?? [];
    await client.send(new CreateMultipartUploadCommand({ Bucket, Key: 'large.json' }));
    expect(await unfinished()).toHaveLength(1);
    await storage.write('large.json', inPieces(Buffer.alloc(8 * MIB)));
    expect(await unfinished()).toEqual([]);
  });
});
