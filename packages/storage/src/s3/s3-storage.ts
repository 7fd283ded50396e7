import type { Opening } from '@accession/service';
import {
  DeleteObjectCommand,
  GetObjectCommand,
  ListObjectsV2Command,
  type ListObjectsV2Output,
} from '@aws-sdk/client-s3';
import { checkedKey } from '../key.ts';
import type { Content, OpenFile, Storage, StoredFile } from '../storage.ts';
import { Connection } from './connection.ts';
import { RequestPool } from './request-pool.ts';
import type { S3Settings } from './settings.ts';
import { upload } from './upload.ts';

const RANGE_BYTES = 2 * 1024 * 1024;
const OPENING_BYTES = 64 * 1024;

interface Range {
  readonly bytes: Buffer;
  readonly fileBytes: number;
  readonly etag: string | undefined;
  readonly modified?: Date;
}

export class S3Storage implements Storage {
  readonly location: string;
  readonly #s3: Connection;
  readonly #parallel: number;

  constructor(bucket: string, settings: S3Settings, opening: Opening) {
    this.location = `s3://${bucket}`;
    this.#s3 = new Connection(bucket, settings, opening);
    this.#parallel = settings.S3_PARALLEL_REQUESTS;
  }

  write(key: string, content: Content): Promise<void> {
    return this.writeAll([{ key, content }]);
  }

  writeAll(files: Iterable<StoredFile> | AsyncIterable<StoredFile>): Promise<void> {
    return RequestPool.run(this.#parallel, async (pool) => {
      for await (const { key, content } of files) await upload(this.#s3, pool, checkedKey(key), content);
    });
  }

  // The file comes in ranges, so that a broken answer can be asked for again, and a reader that stops holds no socket.
  async *read(key: string): AsyncIterable<Uint8Array> {
    let etag: string | undefined;
    for (let [start, end] = [0, 1]; start < end; ) {
      const range = await this.#readRange(key, start, RANGE_BYTES);
      if (!range) throw new Error(`there is no file ${this.location}/${key}`);
      if (start > 0 && range.etag !== etag) throw new Error(`${this.location}/${key} was replaced while it was read`);
      yield range.bytes;
      [start, end, etag] = [start + range.bytes.length, range.fileBytes, range.etag];
    }
  }

  async readStart(key: string, bytes: number): Promise<Buffer | undefined> {
    return (await this.#readRange(key, 0, bytes))?.bytes.subarray(0, bytes);
  }

  async open(key: string): Promise<OpenFile | undefined> {
    const first = await this.#readRange(key, 0, OPENING_BYTES);
    if (!first) return undefined;
    const readFrom = async (start: number, end: number): Promise<Buffer> => {
      if (start < first.bytes.length) return first.bytes.subarray(start, end);
      const range = await this.#readRange(key, start, Math.min(RANGE_BYTES, end - start));
      if (range?.bytes.length && range.etag === first.etag) return range.bytes;
      throw new Error(`${this.location}/${key} was replaced while it was read`);
    };
    return {
      bytes: first.fileBytes,
      modified: first.modified ?? new Date(0),
      version: first.etag?.replace(/^W\/|"/g, '') ?? 'empty',
      async *read(start: number, end: number): AsyncIterable<Uint8Array> {
        for (let position = start; position < end; ) {
          const piece = await readFrom(position, end);
          yield piece;
          position += piece.length;
        }
      },
      close: async () => {},
    };
  }

  async *list(prefix: string): AsyncIterable<string> {
    for await (const { Contents = [] } of this.#pages(prefix)) yield* Contents.flatMap(({ Key }) => Key ?? []);
  }

  async folders(prefix: string): Promise<string[]> {
    const names: string[] = [];
    for await (const { CommonPrefixes = [] } of this.#pages(prefix, '/')) {
      names.push(...CommonPrefixes.flatMap(({ Prefix }) => Prefix?.slice(prefix.length, -1) ?? []));
    }
    return names;
  }

  // One request a key, since the request for many needs one of the checksum headers that some stores refuse.
  remove(keys: readonly string[]): Promise<void> {
    const s3 = this.#s3;
    return RequestPool.run(this.#parallel, async (pool) => {
      for (const key of keys) {
        // Not checked: a listing may give a key that another program wrote, and that we would refuse to.
        const command = new DeleteObjectCommand({ Bucket: s3.bucket, Key: key });
        await pool.start(() => s3.request('remove', key, (client, options) => client.send(command, options)));
      }
    });
  }

  async close(): Promise<void> {
    this.#s3.close();
  }

  #readRange(key: string, start: number, length: number): Promise<Range | undefined> {
    const input = { Bucket: this.#s3.bucket, Key: checkedKey(key), Range: `bytes=${start}-${start + length - 1}` };
    return this.#s3.request('read', key, async (client, options) => {
      try {
        const { Body, ContentRange, ETag, LastModified } = await client.send(new GetObjectCommand(input), options);
        const bytes = Buffer.from((await Body?.transformToByteArray()) ?? []);
        return {
          bytes,
          fileBytes: Number(ContentRange?.split('/')[1] ?? bytes.length),
          etag: ETag,
          modified: LastModified,
        };
      } catch (error) {
        const { name } = error as Error;
        if (name === 'NoSuchKey') return undefined;
        if (name === 'InvalidRange') return { bytes: Buffer.alloc(0), fileBytes: 0, etag: undefined };
        throw error;
      }
    });
  }

  async *#pages(Prefix: string, Delimiter?: string): AsyncIterable<ListObjectsV2Output> {
    let ContinuationToken: string | undefined;
    do {
      const command = new ListObjectsV2Command({ Bucket: this.#s3.bucket, Prefix, Delimiter, ContinuationToken });
      const page = await this.#s3.request('list', Prefix, (client, options) => client.send(command, options));
      yield page;
      ContinuationToken = page.NextContinuationToken;
    } while (ContinuationToken);
  }
}
