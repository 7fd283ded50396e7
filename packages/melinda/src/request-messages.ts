import { createHash } from 'node:crypto';
import {
  type Fix,
  type Incoming,
  type Item,
  isRequest,
  JobFailed,
  type Operation,
  queueOf,
  type Work,
} from '@accession/jobs';
import type { Message, Queue } from '@accession/queue';
import { checkMarc, pack } from '@accession/records';
import type { MelindaHeaders } from './request.ts';

/** Reads a message of Melinda's services. One that is malformed is a rejected record. */
export function readRequestMessage(part: Operation, message: Message, sequence: number): Incoming {
  const position = { entry: null, number: sequence };
  return { sequence, position, headers: readHeaders(message), ...readBody(part, message) };
}

/** NatLibFi's importer keeps its chunk in flight in a queue of its own, and nothing says how far that chunk got. */
export async function refuseHalfDone(queue: Queue, { job, part }: Work): Promise<void> {
  const name = queueOf(job, part);
  if (!isRequest(job) || job.parts[part]?.chunks || (await queue.depth(`PROCESS.${name}`)) === undefined) return;
  const message =
    `another importer left this job half done (there is a queue PROCESS.${name}), so some of its records may be ` +
    `loaded already; nothing more was loaded, and its messages are still in ${name}`;
  throw new JobFailed({ status: 500, message });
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

function readHeaders({ headers, body }: Message): MelindaHeaders {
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
