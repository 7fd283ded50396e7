import { superseded } from '@accession/decisions';
import type { Item, Position } from '@accession/jobs';
import { hasScheme, type Kind, matchKeysOfListed } from '@accession/records';
import type { ItemList } from './item-list.ts';
import type { Scratch } from './scratch.ts';

export const LISTED_SCHEMA = `
  CREATE TABLE listed (sequence INTEGER PRIMARY KEY, key TEXT);
  CREATE INDEX listed_by_key ON listed (key)`;

const INSERT = 'INSERT INTO listed SELECT value ->> 0, value ->> 1 FROM json_each(?)';

const NAMED_TWICE = `
  SELECT * FROM (
    SELECT sequence, key, (SELECT max(sequence) FROM listed AS other WHERE other.key = listed.key) AS last FROM listed
  ) AS own
  WHERE sequence > ? AND (last > sequence OR EXISTS (SELECT 1 FROM item WHERE match = own.key))
  ORDER BY sequence`;

type Deletion = Extract<Item, { kind: 'deletion' }>;

/**
 * The ids that a delivery lists for deletion. Only one item is left for each record, since a dry run cannot see what
 * an earlier item would have done.
 */
export class ListedDeletions {
  readonly #scratch: Scratch;
  readonly #items: ItemList;
  readonly #idFields: readonly string[] | undefined;

  constructor(scratch: Scratch, items: ItemList, idFields: readonly string[] | undefined) {
    this.#scratch = scratch;
    this.#items = items;
    this.#idFields = idFields;
  }

  add(name: string, listed: Kind, position: Position): void {
    const [key = `${listed} ${name}`] = matchKeysOfListed(name, listed, this.#idFields);
    this.#scratch.insert(INSERT, [this.#items.add({ kind: 'deletion', name, listed, position }), key]);
  }

  takeBackTo(total: number): void {
    this.#scratch.database.run('DELETE FROM listed WHERE sequence > ?', total);
  }

  /** Of all that name one record, the last counts. Gives how many ids are left. */
  async resolve(): Promise<number> {
    const items = this.#items;
    let [left = 0] = this.#scratch.database.get<[number]>('SELECT count(*) FROM listed') ?? [];
    for await (const page of this.#scratch.pages<[number, string, number]>(NAMED_TWICE, 0)) {
      for (const [sequence, key, last] of page) {
        const deletion = items.get(sequence) as Deletion;
        const other = last > sequence ? items.get(last) : items.onlyRecordWith(key);
        if (other?.kind === 'record' && other.sequence < sequence) items.replace(superseded(other, deletion));
        else if (other) {
          const named = { format: hasScheme(deletion.name) ? 'rdf' : 'marc', id: deletion.name } as const;
          items.replace({ ...superseded(deletion, other), key: named } as Item);
          if (other.kind === 'record') items.replace({ ...other, record: { ...other.record, afterDeletion: true } });
          left -= 1;
        }
      }
    }
    return left;
  }
}
