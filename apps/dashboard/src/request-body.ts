import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { Refusal } from './refusal.ts';

/** A request's body, refused as soon as it is said or seen to be larger than `most` bytes. */
export async function* bodyUpTo(request: IncomingMessage, most: number, reason: string): AsyncIterable<Uint8Array> {
  if (Number(request.headers['content-length']) > most) throw new Refusal(413, reason);
  let bytes = 0;
  // The connection must outlive the loop, to carry the refusal.
  for await (const piece of request.iterator({ destroyOnReturn: false })) {
    bytes += piece.length;
    if (bytes > most) throw new Refusal(413, reason);
    yield piece;
  }
}

export async function readForm(request: IncomingMessage, most: number, reason: string): Promise<URLSearchParams> {
  return new URLSearchParams(await text(bodyUpTo(request, most, reason)));
}
