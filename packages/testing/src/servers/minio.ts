import { join } from 'node:path';
import { AwsClient } from 'aws4fetch';
import { findCondaProgram } from '../programs.ts';
import { freePort } from './ports.ts';
import type { Recipe } from './recipe.ts';

export interface MinioAddress {
  /** `http://127.0.0.1:PORT`; buckets are addressed by path. */
  readonly url: string;
  readonly region: string;
  readonly accessKeyId: string;
  readonly secretAccessKey: string;
  /** An empty bucket that is there already. */
  readonly bucket: string;
}

export type MinioOptions = Partial<Pick<MinioAddress, 'accessKeyId' | 'secretAccessKey'>> & {
  /** A file that holds `secretAccessKey`, from which the server reads it. */
  readonly secretFile?: string;
};

export const minio: Recipe<MinioAddress, MinioOptions, { readonly bucket: string }> = {
  find: () => findCondaProgram('minio'),

  async prepare(program, folder, { secretFile, ...options }) {
    const host = `127.0.0.1:${await freePort()}`;
    const keys = { accessKeyId: 'accession', secretAccessKey: 'accession-test-secret', ...options };
    const address = { url: `http://${host}`, region: 'us-east-1', ...keys, bucket: 'accession' };
    return {
      address,
      command: [...program, 'server', join(folder, 'data'), '--address', host],
      env: {
        MINIO_ROOT_USER: keys.accessKeyId,
        ...(secretFile ? { MINIO_ROOT_PASSWORD_FILE: secretFile } : { MINIO_ROOT_PASSWORD: keys.secretAccessKey }),
        MINIO_UPDATE: 'off',
        MINIO_BROWSER: 'off',
      },
      isReady: () => createBucket(address, address.bucket).then(() => true),
    };
  },

  async reserve(address, namespace) {
    await createBucket(address, namespace);
    return { bucket: namespace };
  },
};

/** Makes the bucket, unless it is there. */
export async function createBucket(server: MinioAddress, bucket: string): Promise<void> {
  const client = new AwsClient({ ...server, service: 's3', retries: 0 });
  const response = await client.fetch(`${server.url}/${bucket}`, { method: 'PUT' });
  const text = await response.text();
  if (!response.ok && !text.includes('BucketAlreadyOwnedByYou')) throw new Error(`no bucket ${bucket}: ${text}`);
}
