/*
 * Nobody has said in which order a folder's files are meant. They may be editions, of which the later counts, or parts of
 * one dump, which all count. So an RDF record that would replace what an earlier file of the folder says is rejected.
 */
import { basename } from 'node:path';
import { BadDelivery } from '@accession/archives';
import { type RecordItem, rejected } from '@accession/decisions';
import { type Database, dataFolder, openScratchDatabase } from '@accession/disk';
import { mergeRdf, replacesValuesOf } from '@accession/records';
import { DeliveryReader, type Reading } from './delivery-reader.ts';
import type { UnnumberedItem } from './item-list.ts';

const SCHEMA = 'CREATE TABLE said (source TEXT, id TEXT, file TEXT, text BLOB, UNIQUE (source, id)); BEGIN';

/** What the files of one folder have said so far of each RDF subject. */
export class FolderRecords {
  readonly #database: Database;
  readonly #passedOver: Reading[] = [];

  static async open(data: string): Promise<FolderRecords> {
    return new FolderRecords(await openScratchDatabase(dataFolder(data).scratch, SCHEMA));
  }

  private constructor(database: Database) {
    this.#database = database;
  }

  /** Notes a file that has a job already. The file is read only if a later file turns out to hold RDF. */
  passOver(reading: Reading): void {
    this.#passedOver.push(reading);
  }

  /** Rejects a record that would replace an earlier file's values. Any other record is remembered. */
  async rejectionOf(
    item: Omit<RecordItem, 'sequence'>,
    { paths, request }: Reading,
  ): Promise<UnnumberedItem | undefined> {
    if (request.operation === 'DELETE') return undefined;
    for (const reading of this.#passedOver.splice(0)) await readAgain(reading);

    const { id, text } = item.record;
    const select = 'SELECT file, text FROM said WHERE (source, id) = (?, ?)';
    const [file, bytes] = this.#database.get<[string, Buffer]>(select, request.source, id) ?? [];
    const earlier = bytes?.toString() ?? text;
    const merged = mergeRdf(earlier, text, request);
    if (request.replace ? merged.valuesRemoved > 0 : replacesValuesOf(earlier, text)) {
      const reason =
        `ambiguous: it would replace values that ${file} of the same folder gives. If the files are parts of one whole, ` +
        'run the folder with --together; if the later is to count, list the files in order';
      // The list of items gives the rejection its number, so it must not bring one.
      const { sequence: _, ...rejection } = rejected({ ...item, sequence: 0 }, reason);
      return rejection;
    }
    const row = [request.source, id, basename(paths[0] ?? ''), Buffer.from(merged.data)];
    this.#database.run('INSERT OR REPLACE INTO said VALUES (?, ?, ?, ?)', ...row);
    return undefined;
  }

  close(): void {
    this.#database.close();
  }
}

/** The reader hands each RDF record to `rejectionOf`, which remembers it. The items are thrown away. */
async function readAgain(reading: Reading): Promise<void> {
  const reader = await DeliveryReader.open(reading);
  try {
    await reader.read();
  } catch (error) {
    if (!(error instanceof BadDelivery)) throw error;
  } finally {
    await reader.close();
  }
}
