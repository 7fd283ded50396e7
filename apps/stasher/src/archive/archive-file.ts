// A day of the archive is `deposits.json`, or the same bytes in `deposits.json.gz`. If a crash leaves both, the plain
// file counts. So either file takes effect in one step: the plain one when it is written, the other when that is removed.
import { writeFileSync } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import { openScratchFile } from '@accession/disk';
import { BETWEEN_ITEMS, type Day, dayPrefix } from '@accession/query-api';
import type { Storage, StoredFile } from '@accession/storage';
import { GZIP_ENDING, type ListHead, readHead, readList } from '../stored-list.ts';

const MOST_HELD_CHARACTERS = 256 * 1024;
const GZIP_LEVEL = 1;

type Marks = Readonly<Record<'partial' | 'mayBeIncomplete' | 'namesRecords', boolean>>;

function depositsKey(day: Day, isCompressed: boolean): string {
  return `${dayPrefix(day)}deposits.json${isCompressed ? GZIP_ENDING : ''}`;
}

/** Gives `undefined` if the archive lacks the day. */
export async function readArchivedHead(archive: Storage, day: Day): Promise<ListHead | undefined> {
  return (await readHead(archive, depositsKey(day, false))) ?? readHead(archive, depositsKey(day, true));
}

/** Hands over each deposit that the archive holds of the day. Gives false if it lacks the day. */
export async function readArchived(
  archive: Storage,
  day: Day,
  take: (deposit: Record<string, unknown>, text: string) => void,
): Promise<boolean> {
  const head = await readArchivedHead(archive, day);
  if (head) await readList(archive.read(head.key), `${archive.location}/${head.key}`, 'deposits', take);
  return head !== undefined;
}

/** Add a day's deposits, and then take the file. They wait in a scratch file, since the file states their total first. */
export class DepositsWriter {
  readonly #scratch: FileHandle;
  readonly #isCompressed: boolean;
  #held = '';
  #total = 0;

  static async open(scratchFolder: string, isCompressed: boolean): Promise<DepositsWriter> {
    return new DepositsWriter(await openScratchFile(scratchFolder), isCompressed);
  }

  private constructor(scratch: FileHandle, isCompressed: boolean) {
    this.#scratch = scratch;
    this.#isCompressed = isCompressed;
  }

  get total(): number {
    return this.#total;
  }

  add(deposit: string): void {
    this.#held += this.#total++ === 0 ? deposit : BETWEEN_ITEMS + deposit;
    if (this.#held.length < MOST_HELD_CHARACTERS) return;
    writeFileSync(this.#scratch.fd, this.#encoded(this.#held));
    this.#held = '';
  }

  /** The file of an empty day can still be read after `close`. */
  file(day: Day, marks: Marks): StoredFile {
    return { key: depositsKey(day, this.#isCompressed), content: this.#content(marks) };
  }

  close(): Promise<void> {
    return this.#scratch.close();
  }

  async *#content({ partial, mayBeIncomplete, namesRecords }: Marks): AsyncIterable<string | Uint8Array> {
    const meta = {
      status: 'ok',
      'message-type': 'deposit-list',
      'message-version': '7',
      total: this.#total,
      'total-pages': 1,
      page: 1,
      ...(partial && { partial }),
      ...(mayBeIncomplete && { 'may-be-incomplete': true }),
      ...(namesRecords && { 'names-records': true }),
    };
    yield this.#encoded(`{"meta":${JSON.stringify(meta)},"deposits":[\n`);
    if (this.#total > 0) {
      yield* this.#scratch.createReadStream({ start: 0, autoClose: false, highWaterMark: MOST_HELD_CHARACTERS });
    }
    yield this.#encoded(`${this.#held}\n]}\n`);
  }

  // Pieces that are compressed one by one make a single gzip file when they are joined (RFC 1952, section 2.2).
  #encoded(text: string): string | Uint8Array {
    return this.#isCompressed ? gzipSync(text, { level: GZIP_LEVEL }) : text;
  }
}
