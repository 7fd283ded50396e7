import { hash } from 'node:crypto';
import {
  AbortMultipartUploadCommand,
  type CompletedPart,
  CompleteMultipartUploadCommand,
  CreateMultipartUploadCommand,
  ListMultipartUploadsCommand,
  PutObjectCommand,
  UploadPartCommand,
} from '@aws-sdk/client-s3';
import type { Content } from '../storage.ts';
import type { Connection } from './connection.ts';
import type { RequestPool } from './request-pool.ts';

/** S3 takes 10,000 parts, so a file can have 78 GiB. Some stores want all parts but the last equally long. */
const PART_BYTES = 8 * 1024 * 1024;
const ContentType = 'application/json';

/** Reads the content, and leaves the last request to the pool. A body is held whole, so that it can be sent again. */
export async function upload(s3: Connection, pool: RequestPool, Key: string, content: Content): Promise<void> {
  const parts = partsOf(content);
  const { value: Body = Buffer.alloc(0) } = await parts.next();
  if (Body.length === PART_BYTES) return uploadInParts(s3, pool, Key, Body, parts);
  const put = new PutObjectCommand({ Bucket: s3.bucket, Key, ...withChecksum(Body), ContentType });
  await pool.start(() => s3.request('write', Key, (client, options) => client.send(put, options)), Body.length);
}

// A bucket with Object Lock refuses a body that comes without a checksum, and every store knows Content-MD5.
function withChecksum(Body: Buffer): { Body: Buffer; ContentMD5: string } {
  return { Body, ContentMD5: hash('md5', Body, 'base64') };
}

async function uploadInParts(
  s3: Connection,
  pool: RequestPool,
  Key: string,
  first: Buffer,
  rest: AsyncIterable<Buffer>,
): Promise<void> {
  const file = { Bucket: s3.bucket, Key };
  await abortUploads(s3, Key);
  const { UploadId } = await s3.request('write', Key, (client, options) =>
    client.send(new CreateMultipartUploadCommand({ ...file, ContentType }), options),
  );

  const Parts: CompletedPart[] = [];
  const send = (Body: Buffer): Promise<void> => {
    const part: CompletedPart = { PartNumber: Parts.length + 1 };
    Parts.push(part);
    const command = new UploadPartCommand({ ...file, UploadId, PartNumber: part.PartNumber, ...withChecksum(Body) });
    return pool.start(async () => {
      part.ETag = (await s3.request('write', Key, (client, options) => client.send(command, options))).ETag;
    }, Body.length);
  };

  try {
    await send(first);
    for await (const part of rest) await send(part);
    await pool.idle();
    const complete = new CompleteMultipartUploadCommand({ ...file, UploadId, MultipartUpload: { Parts } });
    await pool.start(() => s3.request('write', Key, (client, options) => client.send(complete, options)));
  } catch (error) {
    await pool.idle();
    await abortUploads(s3, Key);
    throw error;
  }
}

// The parts of a failed or killed upload are billed until it is aborted. Aborting needs more rights, so it may fail.
async function abortUploads(s3: Connection, Key: string): Promise<void> {
  const Bucket = s3.bucket;
  await s3
    .request('list', Key, async (client, options) => {
      const { Uploads = [] } = await client.send(new ListMultipartUploadsCommand({ Bucket, Prefix: Key }), options);
      for (const { UploadId } of Uploads.filter((upload) => upload.Key === Key)) {
        await client.send(new AbortMultipartUploadCommand({ Bucket, Key, UploadId }), options);
      }
    })
    .catch(() => {});
}

async function* partsOf(content: Content): AsyncGenerator<Buffer, undefined> {
  let held: Uint8Array[] = [];
  let heldBytes = 0;
  for await (const piece of typeof content === 'string' ? [content] : content) {
    let bytes = typeof piece === 'string' ? Buffer.from(piece) : piece;
    while (heldBytes + bytes.length >= PART_BYTES) {
      const part = Buffer.concat([...held, bytes], PART_BYTES);
      bytes = bytes.subarray(PART_BYTES - heldBytes);
      [held, heldBytes] = [[], 0];
      yield part;
    }
    held.push(bytes);
    heldBytes += bytes.length;
  }
  if (heldBytes > 0) yield Buffer.concat(held);
}
