import { UsageError } from '@accession/config';
import { messageOf, type Opening, retry } from '@accession/service';
import { S3Client } from '@aws-sdk/client-s3';
import type { S3Settings } from './settings.ts';

/** What each kind of request needs the bucket's policy to allow. */
const RIGHTS = {
  read: 's3:GetObject, and s3:ListBucket, without which a missing file is refused too',
  write: 's3:PutObject',
  list: 's3:ListBucket',
  remove: 's3:DeleteObject',
} as const;

const WRONG_SETTINGS: Readonly<Record<string, string>> = {
  NoSuchBucket: 'there is no such bucket, and Accession makes none',
  InvalidAccessKeyId: 'the store does not know the access key: check S3_ACCESS_KEY_ID',
  SignatureDoesNotMatch: 'the store refuses the signature: check S3_SECRET_ACCESS_KEY',
  AuthorizationHeaderMalformed: 'the store refuses the region: check S3_REGION',
  CredentialsProviderError: 'no credentials were found: set S3_ACCESS_KEY_ID and S3_SECRET_ACCESS_KEY',
};

const TEMPORARY_FAULTS = ['RequestTimeout', 'RequestTimeTooSkewed', 'IncompleteBody', 'OperationAborted'];

interface SdkError extends Error {
  readonly $metadata?: { readonly httpStatusCode?: number };
}

type Send<T> = (client: S3Client, options: { abortSignal: AbortSignal }) => Promise<T>;

/** Sends requests about one bucket, each with a deadline, and again while trying again could help. */
export class Connection {
  readonly bucket: string;
  readonly #client: S3Client;
  readonly #timeoutSeconds: number;
  readonly #opening: Opening;

  constructor(bucket: string, settings: S3Settings, opening: Opening) {
    this.bucket = bucket;
    this.#client = newClient(settings);
    this.#timeoutSeconds = settings.S3_TIMEOUT_SECONDS;
    this.#opening = opening;
  }

  async request<T>(action: keyof typeof RIGHTS, key: string, send: Send<T>): Promise<T> {
    const { log, signal, patienceMs } = this.#opening;
    const failure = `cannot ${action} s3://${this.bucket}/${key}`;
    let isFirstRetry = true;
    const attempt = (): Promise<T> => this.#withDeadline(send);
    const onRetry = (error: unknown): void => {
      log[isFirstRetry ? 'warn' : 'debug'](`${failure}, trying again: ${messageOf(error)}`);
      isFirstRetry = false;
    };
    try {
      return await retry(attempt, { forMs: patienceMs, when: isTemporary, onRetry, signal });
    } catch (error) {
      const { name, $metadata } = error as SdkError;
      if (WRONG_SETTINGS[name]) throw new UsageError(`${failure}: ${WRONG_SETTINGS[name]}`);
      const advice = $metadata?.httpStatusCode === 403 ? ` (403). The credentials need ${RIGHTS[action]}` : '';
      throw new Error(`${failure}: ${messageOf(error).replace(/\.$/, '')}${advice}`, { cause: error });
    }
  }

  close(): void {
    this.#client.destroy();
  }

  // The SDK's own timeouts end when the headers have come, and do not cover the body.
  async #withDeadline<T>(send: Send<T>): Promise<T> {
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), this.#timeoutSeconds * 1000);
    try {
      return await send(this.#client, { abortSignal: deadline.signal });
    } catch (error) {
      if (!deadline.signal.aborted) throw error;
      throw new Error(`no whole answer came within ${this.#timeoutSeconds} s (S3_TIMEOUT_SECONDS)`);
    } finally {
      clearTimeout(timer);
    }
  }
}

function newClient(settings: S3Settings): S3Client {
  const { S3_ACCESS_KEY_ID: accessKeyId, S3_SECRET_ACCESS_KEY: secretAccessKey, S3_ENDPOINT: endpoint } = settings;
  if ((accessKeyId === undefined) !== (secretAccessKey === undefined)) {
    throw new UsageError('only one of S3_ACCESS_KEY_ID and S3_SECRET_ACCESS_KEY is set: set both, or neither');
  }
  // biome-ignore lint/style/noProcessEnv: the SDK has no other switch for its notice on later releases and Node 20.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
  return new S3Client({
    region: settings.S3_REGION,
    ...(endpoint ? { endpoint, forcePathStyle: true } : { followRegionRedirects: true }),
    ...(accessKeyId && secretAccessKey && { credentials: { accessKeyId, secretAccessKey } }),
    // Some stores refuse the SDK's checksum headers. Each body has its Content-MD5 instead.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    maxAttempts: 1,
    requestHandler: { httpAgent: { maxSockets: Infinity }, httpsAgent: { maxSockets: Infinity } },
  });
}

function isTemporary(error: unknown): boolean {
  const { name, $metadata } = error as SdkError;
  const status = $metadata?.httpStatusCode;
  if (WRONG_SETTINGS[name] || status === 501) return false;
  // A status of 200 is a failure of the body, or one that S3 reports after it has begun to answer.
  return status === undefined || status < 300 || status >= 500 || status === 429 || TEMPORARY_FAULTS.includes(name);
}
