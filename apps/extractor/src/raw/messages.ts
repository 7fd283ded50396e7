import { createHash } from 'node:crypto';
import type { Entry } from '@accession/archives';
import type { Message } from '@accession/queue';
import type { Harvest } from './harvest.ts';

// Consumers read these properties with java.net.URI, which throws at such characters. It takes letters of any script.
const NOT_IN_URI = /[\p{Cc}\p{Z}"#<>\\^`{|}]|%(?![0-9a-f]{2})/giu;

/** Gives the function that makes the message for each entry of one harvest, in the form that RMap's loaders read. */
export function messageMaker(
  archive: string,
  { key, startedAt }: Harvest,
  contentType: string,
): (entry: Entry, number: number, body: Uint8Array) => Message {
  const source = `file:${inUri(archive)}`;
  const harvest = `${source}@${startedAt}`;
  // An AMQP message id has at most 255 bytes, and a file name alone can have that many.
  const idPrefix = createHash('sha256')
    .update(key + harvest)
    .digest('hex')
    .slice(0, 24);
  return (entry, number, body) => {
    const name = inUri(entry.path.join('/'));
    return {
      id: `${idPrefix}-${number}`,
      headers: {
        'Content-Type': contentType,
        'rmap.harvest.id': harvest,
        'rmap.harvest.src': source,
        'rmap.harvest.date': startedAt,
        'rmap.harvest.record.id': `file:${name}`,
        'rmap.harvest.record.src': `${source}#${name}`,
        'rmap.harvest.record.date': entry.modifiedAt.getTime(),
      },
      body,
    };
  };
}

function inUri(name: string): string {
  return name.replace(NOT_IN_URI, encodeURIComponent);
}
