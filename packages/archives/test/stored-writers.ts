// Archives with uncompressed entries, written from each format's specification, since no free tool here makes them.
import { crc32 } from 'node:zlib';

type Files = Record<string, string>;

const DOS_DATE = (40 << 9) | (1 << 5) | 2;
const DOS_TIME = 12 << 11;

const u16 = (...numbers: number[]) => Buffer.from(Uint16Array.from(numbers).buffer);
const u32 = (...numbers: number[]) => Buffer.from(Uint32Array.from(numbers).buffer);
const joined = (...parts: (Buffer | string)[]) =>
  Buffer.concat(parts.map((part) => (typeof part === 'string' ? Buffer.from(part, 'latin1') : part)));

export function rarOf(files: Files): Buffer {
  const block = (type: string, flags: number, body: Buffer) => {
    const rest = joined(type, u16(flags, 7 + body.length), body);
    return joined(u16(crc32(rest)), rest);
  };
  const entries = Object.entries(files).map(([name, text]) => {
    const sizes = joined(u32(text.length, text.length), '\x03', u32(crc32(text)), u16(DOS_TIME, DOS_DATE));
    return joined(block('t', 0x8000, joined(sizes, '\x140', u16(name.length), u32(0o100644), name)), text);
  });
  return joined('Rar!\x1a\x07\0', block('s', 0, Buffer.alloc(6)), ...entries, block('{', 0x4000, Buffer.alloc(0)));
}

export function cabOf(files: Files): Buffer {
  let data = '';
  const list = joined(
    ...Object.entries(files).map(([name, text]) => {
      const entry = joined(u32(text.length, data.length), u16(0, DOS_DATE, DOS_TIME, 0x20), name, '\0');
      data += text;
      return entry;
    }),
  );
  const start = 44 + list.length;
  const head = joined(
    'MSCF',
    u32(0, start + 8 + data.length, 0, 44, 0),
    '\x03\x01',
    u16(1, Object.keys(files).length, 0, 0, 0),
  );
  return joined(head, u32(start), u16(1, 0), list, u32(0), u16(data.length, data.length), data);
}

export function lhaOf(files: Files): Buffer {
  const entries = Object.entries(files).map(([name, text]) => {
    const facts = joined('-lh0-', u32(text.length, text.length), u16(DOS_TIME, DOS_DATE), '\x20\0');
    const head = joined(facts, Buffer.of(name.length), name, u16(crc16(text)));
    return joined(
      Buffer.of(
        head.length,
        head.reduce((sum, byte) => sum + byte),
      ),
      head,
      text,
    );
  });
  return joined(...entries, '\0');
}

function crc16(text: string): number {
  let crc = 0;
  for (const byte of Buffer.from(text)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? (crc >> 1) ^ 0xa001 : crc >> 1;
  }
  return crc;
}
