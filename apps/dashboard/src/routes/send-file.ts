import type { FileHandle } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { Exchange } from '../dashboard.ts';

export interface FileAnswer {
  readonly type: string;
  readonly content: AsyncIterable<Uint8Array>;
  readonly bytes?: number;
  /** Makes it a download. */
  readonly name?: string;
}

/** A fault on the way cuts the connection, so that half a file never looks whole. */
export async function sendFile(c: Exchange, { type, content, bytes, name }: FileAnswer): Promise<Response> {
  const headers = {
    'content-type': type,
    ...(bytes !== undefined && { 'content-length': String(bytes) }),
    ...(name !== undefined && { 'content-disposition': attachment(name) }),
  };
  if (c.req.method === 'HEAD') return c.body(null, 200, headers);
  await pipeline(content, c.env.outgoing.writeHead(200, headers));
  return RESPONSE_ALREADY_SENT;
}

export async function sendOpenFile(c: Exchange, file: FileHandle, type: string, name?: string): Promise<Response> {
  const { size } = await file.stat();
  const content = { [Symbol.asyncIterator]: () => file.createReadStream({ start: 0 })[Symbol.asyncIterator]() };
  return sendFile(c, { type, name, bytes: size, content });
}

/** As RFC 6266 has it, with a plain name for programs that do not read the other. */
export function attachment(name: string): string {
  const encoded = encodeURIComponent(name).replace(/['()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`);
  return `attachment; filename="${name.replace(/[^\w.-]/g, '_')}"; filename*=UTF-8''${encoded}`;
}
