import { createHash } from 'node:crypto';
import { decodeItem, type Item, type Operation, type Position, type ProducerHeaders } from '@accession/jobs';
import type { Message } from '@accession/queue';
import { checkMarc, pack, type RecordKey } from '@accession/records';
import type { Work } from './target.ts';

/** A request to fix a record that the target holds, which needs only its id. */
interface Fix {
  readonly kind: 'fix';
  readonly sequence: number;
  readonly position: Position;
  readonly id: string;
}

/** Takes a record from one version to another, where `null` is none. It comes from an undo, or a complete delivery. */
export interface Reversal {
  readonly kind: 'reversal';
  readonly sequence: number;
  readonly position: Position;
  readonly key: RecordKey;
  readonly from: string | null;
  readonly to: string | null;
}

/** What is asked for one record, by a message from whatever producer, or by the job itself. */
export type Incoming = (Item | Fix | Reversal) & { readonly headers?: ProducerHeaders };
export type Loadable = Extract<Incoming, { kind: 'record' | 'fix' | 'reversal' }>;

export function isLoadable(incoming: Incoming): incoming is Loadable {
  return incoming.kind !== 'rejected' && incoming.kind !== 'skipped';
}

/** The place in its job that a message claims, if it claims one. */
export function statedSequence(message: Message): number | undefined {
  const sequence = Number((message.headers.recordMetadata as { blobSequence?: unknown } | undefined)?.blobSequence);
  return Number.isSafeInteger(sequence) && sequence > 0 ? sequence : undefined;
}

export function readMessage({ job, part }: Work, message: Message, sequence: number): Incoming {
  if (!job.producer) return decodeItem(message.body);
  return {
    sequence,
    position: { entry: null, number: sequence },
    headers: readHeaders(message),
    ...readBody(part, message),
  };
}

type Content<T = Item | Fix> = T extends unknown ? Omit<T, 'sequence' | 'position'> : never;

function readBody(part: Operation, { headers, body }: Message): Content {
  const id = textOf(headers.id) ?? '';
  if (part === 'FIX') return { kind: 'fix', id };
  const rejected = (reason: string): Content => ({
    kind: 'rejected',
    reason,
    ...(part === 'UPDATE' && id !== '' && { key: { format: 'marc', id } }),
    original: { syntax: 'marc-json', bytes: body },
  });
  let data: unknown;
  try {
    ({ data } = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(body)));
  } catch {
    return rejected('the message is not a JSON object in UTF-8');
  }
  const checked = checkMarc(data);
  if (checked.kind === 'unreadable') return rejected(checked.reason);
  return { kind: 'record', record: pack({ format: 'marc', id, data: checked.record }), notes: checked.notes };
}

function readHeaders({ headers, body }: Message): ProducerHeaders {
  const { id, recordMetadata, notes } = headers;
  const cataloger = textOf(headers.cataloger) ?? textOf((headers.cataloger as { id?: unknown } | undefined)?.id);
  const fixType = textOf((headers.operationSettings as { fixType?: unknown } | undefined)?.fixType);
  return {
    fingerprint: createHash('sha256')
      .update(JSON.stringify([id, recordMetadata]))
      .update(body)
      .digest('base64url')
      .slice(0, 16),
    ...(cataloger && { cataloger }),
    ...(fixType && { fixType }),
    ...(recordMetadata !== undefined && { recordMetadata }),
    ...(notes ? { notes: [notes].flat().map(String) } : {}),
  };
}

function textOf(value: unknown): string | undefined {
  return typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;
}
