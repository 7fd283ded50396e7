import { Damage } from '../damage.ts';
import type { Compression } from '../formats.ts';
import type { Bytes } from '../member.ts';
import { gunzip, inflate } from './zlib.ts';

export type Method = Compression | 'deflate';

export async function* decode(method: Method, packed: Bytes): AsyncGenerator<Buffer> {
  if (method === 'gzip') yield* gunzip(packed);
  else if (method === 'deflate') yield* inflate(packed);
  else throw new Damage(`it is packed with ${method}, which Accession cannot open`);
}
