import { integer, parsed, type Settings, setting, text, url, type Value } from '@accession/config';

export const s3Settings = {
  S3_ACCESS_KEY_ID: setting(text, {
    about: "The access key for S3; without it, the AWS SDK's usual chain finds credentials.",
    example: 'AKIAIOSFODNN7EXAMPLE',
    secret: true,
  }),
  S3_SECRET_ACCESS_KEY: setting(text, { about: 'The secret of that access key.', example: 'secret', secret: true }),
  S3_ENDPOINT: setting(url('http', 'https'), {
    about: 'The address of an S3 store other than AWS.',
    example: 'http://minio:9000',
  }),
  S3_REGION: setting(text, {
    about: "The buckets' region; on AWS, a bucket in another region is found too.",
    default: 'us-east-1',
  }),
  S3_PARALLEL_REQUESTS: setting(integer(1, 256), {
    about: 'How many writes to a bucket may be under way at once.',
    default: '16',
  }),
  S3_TIMEOUT_SECONDS: setting(integer(1, 86_400), {
    about: 'How long one request to S3, of up to 8 MiB, may take before it is sent again.',
    default: '120',
  }),
};
export type S3Settings = Settings<typeof s3Settings>;

export const bucketName: Value<string> = parsed('the name of a bucket, without s3:// or a path', (value) =>
  /^[\w.-]{3,255}$/.test(value.trim()) ? value.trim() : undefined,
);
