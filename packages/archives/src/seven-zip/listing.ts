import { type Column, Cursor } from './cursor.ts';

/** What the header says of one file or folder. */
export interface Listed {
  readonly name: string | undefined;
  readonly kind: 'file' | 'folder' | 'other';
  /** Whether it is the next file of the blocks. Folders and empty files are not in them. */
  readonly isPacked: boolean;
  readonly modifiedAt: Date | undefined;
}

const PROPERTY = { end: 0, notPacked: 14, emptyFile: 15, name: 17, modifiedAt: 20, attributes: 21 };
const WINDOWS_EPOCH = Date.UTC(1601, 0);
/** With this attribute, the upper half of the attributes is a Unix mode. */
const HAS_UNIX_MODE = 0x8000;

export function* readListing(header: Cursor): Generator<Listed> {
  const count = header.number();
  const properties = new Map<number, Cursor>();
  for (let id = header.byte(); id !== PROPERTY.end; id = header.byte()) {
    properties.set(id, new Cursor(header.bytes(header.number())));
  }
  const optionals = (id: number, width: number): Column<Buffer | undefined> | undefined =>
    properties.get(id)?.optionals(count, width, { zeroByte: true });
  const nextIsNotPacked = properties.get(PROPERTY.notPacked)?.flags();
  const nextIsEmptyFile = properties.get(PROPERTY.emptyFile)?.flags();
  const nextTime = optionals(PROPERTY.modifiedAt, 8);
  const nextAttributes = optionals(PROPERTY.attributes, 4);
  const names = properties.get(PROPERTY.name);
  names?.expect(0);

  for (let index = 0; index < count; index++) {
    const isPacked = !nextIsNotPacked?.();
    const isFolder = !isPacked && !nextIsEmptyFile?.();
    const attributes = nextAttributes?.()?.readUInt32LE() ?? 0;
    const isLink = (attributes & HAS_UNIX_MODE) !== 0 && attributes >>> 28 === 0xa;
    const time = nextTime?.();
    yield {
      name: names?.name().replaceAll('\\', '/'),
      kind: isFolder ? 'folder' : isLink ? 'other' : 'file',
      isPacked,
      modifiedAt: time && new Date(WINDOWS_EPOCH + Number(time.readBigUInt64LE() / 10_000n)),
    };
  }
}
