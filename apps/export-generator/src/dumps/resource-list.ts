import { setImmediate } from 'node:timers/promises';
import { type Row, type Selector, SelectQuery } from '@accession/catalogue';
import { type Database, openScratchDatabase } from '@accession/disk';
import type { TypeRule } from '../configuration/type-export.ts';

const SCHEMA = 'CREATE TABLE matches (iri TEXT, rule INTEGER, PRIMARY KEY (iri, rule)) WITHOUT ROWID';

/** Which resources each rule exports. It is kept on disk, and lets a resource that several rules match be written once. */
export class ResourceList {
  readonly #database: Database;

  static async open(folder: string): Promise<ResourceList> {
    return new ResourceList(await openScratchDatabase(folder, SCHEMA));
  }

  private constructor(database: Database) {
    this.#database = database;
  }

  /** Lists the rule's resources that have an IRI, and checks their number against the store's count. */
  async add(selector: Selector, { place, prologue, pattern }: TypeRule, rule: number): Promise<void> {
    const named = `{ ${pattern} } FILTER(isIRI(?resource))`;
    const query = new SelectQuery(`${prologue}SELECT DISTINCT ?resource WHERE { ${named} }`);
    const count = (): Promise<number> => selector.count(query.counting());
    const insert = 'INSERT OR IGNORE INTO matches SELECT value, ? FROM json_each(?)';
    let listed = 0;
    /** Gives whether all of them were new. */
    const list = (rows: readonly Row[]): boolean => {
      const added = this.#database.run(insert, rule, JSON.stringify(rows.map(({ resource }) => resource?.value)));
      listed += added;
      return added === rows.length;
    };
    const clear = (): void => {
      this.#database.run('DELETE FROM matches WHERE rule = ?', rule);
      listed = 0;
    };
    if (await selector.readUnsorted(query, await count(), { add: ({ rows }) => list(rows), clear })) return;

    // The store has changed, or keeps to no order of its own. Sorted pages are slower, but do not depend on either.
    const keyed = `${named} BIND(MD5(STR(?resource)) AS ?accessionKey)`;
    // If too few are listed, others may have been added meanwhile. Then another pass finds more, and in the end enough.
    for (let pass = 1; ; pass++) {
      const [before, listedBefore] = [await count(), listed];
      for await (const rows of before === 0 ? [] : selector.rowsByKey('?resource', keyed, prologue)) list(rows);
      if (listed >= before || listed >= (await count())) return;
      if (pass > 1 && listed === listedBefore) {
        throw new Error(`${place}: the store counts ${before} resources, but gives only ${listed}`);
      }
    }
  }

  /** Batches of resources that the same rules match. `size` is asked before each. */
  async *batches(size: () => number): AsyncIterable<{ rules: number[]; iris: string[] }> {
    this.#database.exec(`
      CREATE TABLE resources (rules TEXT, iri TEXT, PRIMARY KEY (rules, iri)) WITHOUT ROWID;
      INSERT INTO resources SELECT json_group_array(rule), iri FROM matches GROUP BY iri`);
    const next = 'SELECT iri FROM resources WHERE rules = ? AND iri > ? ORDER BY iri LIMIT ?';
    for (const [rules] of this.#database.all<[string]>('SELECT DISTINCT rules FROM resources')) {
      for (let last: string | undefined = ''; last !== undefined; await setImmediate()) {
        const iris: string[] = this.#database.all<[string]>(next, rules, last, size()).flat();
        if (iris.length > 0) yield { rules: JSON.parse(rules), iris };
        last = iris.at(-1);
      }
    }
  }

  close(): void {
    this.#database.close();
  }
}
