import yauzl from 'yauzl';
import { asDamage, cutShort, Damage } from '../damage.ts';
import type { Seekable } from '../seekable.ts';

const DIRECTORY_RECORD = 0x02014b50;
/** The end record, that of zip64, and a digital signature. */
const AFTER_DIRECTORY = [0x06054b50, 0x06064b50, 0x05054b50];
const END_RECORD = Buffer.from('PK\x05\x06', 'latin1');
const END_RECORD_BYTES = 22;
const LONGEST_COMMENT = 0xffff;

/** The records of a zip's central directory. Names are left as bytes. */
export async function* zipDirectory(file: Seekable): AsyncGenerator<yauzl.Entry> {
  try {
    const options = { decodeStrings: false, validateEntrySizes: false };
    const zip = await yauzl.fromRandomAccessReaderPromise(new DirectoryReader(file), await endOf(file), options);
    const stated = zip.entryCount;
    // Some writers let the count wrap past 65,535, so we go on for as long as records follow. That takes yauzl's
    // private members `readEntryCursor` and `entriesRead`, which is why package.json names an exact version.
    zip.entryCount = Number.POSITIVE_INFINITY;
    const entries = zip.eachEntry();
    const signature = async (): Promise<number> => (await file.read(Number(zip.readEntryCursor), 4)).readUInt32LE();
    while ((await signature()) === DIRECTORY_RECORD) yield (await entries.next()).value;
    const found = zip.entriesRead;
    if (found !== stated && !(found > 0xffff && (found % 0x10000 === stated || stated === 0xffff))) {
      throw new Damage(`the zip's directory is damaged: it lists ${found} entries, and should list ${stated}`);
    }
    // In a zip that is cut short, the last end record may be that of a zip stored inside it.
    if (!AFTER_DIRECTORY.includes(await signature())) throw cutShort('zip');
  } catch (error) {
    throw asDamage(error, "zip's directory");
  }
}

/** Where the zip ends. Block transfers and download scripts leave bytes after it, which yauzl would refuse. */
async function endOf(file: Seekable): Promise<number> {
  const start = Math.max(0, file.size - END_RECORD_BYTES - LONGEST_COMMENT);
  const tail = await file.read(start, file.size - start);
  const record = tail.length < END_RECORD_BYTES ? -1 : tail.lastIndexOf(END_RECORD, -END_RECORD_BYTES);
  const end = record < 0 ? -1 : record + END_RECORD_BYTES + tail.readUInt16LE(record + 20);
  if (end < 0 || end > tail.length) {
    throw new Damage('the zip has no directory at its end; it is cut short, or one part of a split archive');
  }
  if (tail.readUInt16LE(record + 4) % 0xffff !== 0) {
    throw new Damage('the zip is the last part of a split archive; deliver it in one piece');
  }
  return start + end;
}

class DirectoryReader extends yauzl.RandomAccessReader {
  readonly #file: Seekable;

  constructor(file: Seekable) {
    super();
    this.#file = file;
  }

  override read(
    target: Buffer,
    offset: number,
    length: number,
    position: number,
    done: (error: Error | null, bytesRead?: number) => void,
  ): void {
    this.#file.read(position, length).then((bytes) => done(null, bytes.copy(target, offset)), done);
  }
}
