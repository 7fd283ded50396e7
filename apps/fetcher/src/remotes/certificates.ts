import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { UsageError } from '@accession/config';
import type { FetchKeys } from '@accession/sources';

const CERTIFICATE_ERROR = /CERT|SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)|INVALID_(CA|PURPOSE)/;

export async function readCaFile({ caFile }: FetchKeys, configFolder: string): Promise<Buffer | undefined> {
  if (caFile === undefined) return undefined;
  const bytes = await readFile(resolve(configFolder, caFile)).catch(({ code }: NodeJS.ErrnoException) => {
    throw new UsageError(`its caFile cannot be read (${code}): expected a path that starts at ${configFolder}`);
  });
  if (bytes.includes('-----BEGIN CERTIFICATE-----')) return bytes;
  throw new UsageError('its caFile holds no certificate: expected PEM text, with a line -----BEGIN CERTIFICATE-----');
}

/** Turns the refusal of a certificate into a `UsageError` that says what to do. Any other error stays as it is. */
export function explainCertificateError(error: unknown, host: string): unknown {
  const { code, message } = error as NodeJS.ErrnoException;
  if (!CERTIFICATE_ERROR.test(String(code))) return error;
  return new UsageError(
    `the certificate of ${host} is not trusted (${message}). If its owner gives you a certificate to trust, name it in caFile`,
  );
}
