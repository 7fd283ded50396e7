import { crc32, deflateRawSync } from 'node:zlib';

export interface ZipFile {
  name: string | Buffer;
  content?: string | Buffer;
  /** Stored if left out. With a number, the content is taken to be packed by that method, and `plain` is what it holds. */
  method?: 'deflate' | number;
  plain?: Buffer;
  flags?: number;
  extra?: Buffer;
  statedSize?: number;
}

/** A zip as APPNOTE.TXT lays it out, with no zip64 records, for the cases that the `zip` tool will not make. */
export function zipOf(files: ZipFile[]): Buffer {
  const data: Buffer[] = [];
  const directory: Buffer[] = [];
  let offset = 0;
  for (const file of files) {
    const name = Buffer.from(file.name);
    const content = Buffer.from(file.content ?? '');
    const plain = file.plain ?? content;
    const packed = file.method === 'deflate' ? deflateRawSync(content) : content;
    const extra = file.extra ?? Buffer.alloc(0);
    const method = file.method === 'deflate' ? 8 : (file.method ?? 0);
    const noon20200102 = [12 << 11, (40 << 9) | (1 << 5) | 2];
    const common = [
      numbers(2, 20, file.flags ?? 0, method, ...noon20200102),
      numbers(4, crc32(plain), packed.length, file.statedSize ?? plain.length),
      numbers(2, name.length, extra.length),
    ];
    const local = Buffer.concat([numbers(4, 0x04034b50), ...common, name, extra, packed]);
    const place = [numbers(2, 0, 0, 0), numbers(4, 0, offset)];
    directory.push(Buffer.concat([numbers(4, 0x02014b50), numbers(2, 20), ...common, ...place, name, extra]));
    data.push(local);
    offset += local.length;
  }
  const listing = Buffer.concat(directory);
  const count = files.length % 0x10000;
  const end = [
    numbers(4, 0x06054b50),
    numbers(2, 0, 0, count, count),
    numbers(4, listing.length, offset),
    numbers(2, 0),
  ];
  return Buffer.concat([...data, listing, ...end]);
}

export function numbers(width: number, ...values: number[]): Buffer {
  const bytes = Buffer.allocUnsafe(width * values.length);
  for (const [index, value] of values.entries()) bytes.writeUIntLE(value, width * index, width);
  return bytes;
}
