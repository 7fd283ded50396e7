import { formatBytes } from '@accession/config';
import { GUARDS, type Guard } from '@accession/jobs';
import { encodingNamed } from '@accession/records';
import { isFileName, type Upload, type UploadRequest } from '@accession/uploads';
import type { Dashboard, Exchange } from '../dashboard.ts';
import { Refusal } from '../refusal.ts';
import { bodyUpTo } from '../request-body.ts';
import { choiceIn, flagIn } from '../routes/parameters.ts';

const MOST_SOURCE_BYTES = 255;

/** Streams the request's body into the inbox. */
export function receiveUpload({ uploads, settings }: Dashboard, c: Exchange): Promise<Upload> {
  if (c.req.header('content-type')?.toLowerCase().startsWith('multipart/')) {
    throw new Refusal(
      415,
      'the body is a form: expected the bytes of the delivery, as "curl --data-binary" sends them',
    );
  }
  const most = settings.MAX_UPLOAD_BYTES;
  return uploads.add(uploadRequestOf(c), bodyUpTo(c.env.incoming, most, tooLargeReason(most)));
}

export function tooLargeReason(most: number): string {
  return `the delivery is larger than MAX_UPLOAD_BYTES (${formatBytes(most)}): put it in the inbox folder instead`;
}

function uploadRequestOf(c: Exchange): UploadRequest {
  const name = c.req.query('name') ?? '';
  if (!isFileName(name)) {
    throw new Refusal(400, `name is ${JSON.stringify(name)}: expected a file's name with no folder, like "march.zip"`);
  }
  const source = c.req.query('source')?.trim() || 'default';
  if (/\p{Cc}/u.test(source) || Buffer.byteLength(source) > MOST_SOURCE_BYTES) {
    throw new Refusal(400, `source must be one line of up to ${MOST_SOURCE_BYTES} bytes, like "vendor-a"`);
  }
  const operation = choiceIn(c, 'operation', ['UPSERT', 'CREATE', 'UPDATE', 'DELETE']) ?? 'UPSERT';
  const flags = {
    complete: flagIn(c, 'complete'),
    partial: flagIn(c, 'partial'),
    replace: flagIn(c, 'replace'),
    force: flagIn(c, 'force'),
    again: flagIn(c, 'again'),
    dryRun: flagIn(c, 'dryRun'),
  };
  if (flags.complete && operation !== 'UPSERT') throw new Refusal(400, `complete cannot go with ${operation}`);

  // A misspelt `dryRun` would otherwise load what was only to be previewed.
  const known = ['name', 'source', 'operation', 'allow', 'encoding', ...Object.keys(flags)];
  const unknown = Object.keys(c.req.query()).find((key) => !known.includes(key));
  if (unknown !== undefined) throw new Refusal(400, `"${unknown}" is no parameter: expected ${known.join(', ')}`);
  return { name, source, operation, ...flags, allow: guardsIn(c), encoding: encodingIn(c) };
}

function guardsIn(c: Exchange): Guard[] | undefined {
  const words = c.req.queries('allow')?.flatMap((list) => list.split(','));
  if (words?.some((word) => !GUARDS.includes(word as Guard))) {
    throw new Refusal(400, `allow is ${JSON.stringify(words.join())}: expected some of ${GUARDS.join()}`);
  }
  return words as Guard[] | undefined;
}

function encodingIn(c: Exchange): string | undefined {
  const name = c.req.query('encoding');
  const known = name ? encodingNamed(name) : undefined;
  if (name && !known)
    throw new Refusal(400, `encoding is ${JSON.stringify(name)}: expected a name like marc-8 or latin1`);
  return known;
}
