import type { MatchKeys, Triple } from '@accession/records';
import type { Change, Refusal } from '../catalogue.ts';
import { indexTriples, lineOf } from '../index-triples.ts';
import { RequestRefused, XSD } from '../sparql/store.ts';
import { dataOperations, groupsOf } from './requests.ts';
import type { Update } from './updates.ts';

const DURATION = /^"(-?P(\d+Y)?(\d+M)?(?:\d+D)?(T[\dHMS.]+)?)"\^\^<(.*)>$/;

/** What one change does to the index. */
interface Edit {
  readonly index: number;
  readonly added: readonly string[];
  readonly removed: readonly string[];
  /** The old and the new values of the properties that gain or lose one. */
  readonly oldValues: readonly string[];
  readonly newValues: readonly string[];
}

/**
 * One source's triples. A request that deletes and inserts is not atomic on Virtuoso, so the new triples go in
 * first, and only a record whose new triples were all taken loses its old ones.
 *
 * A store may take two spellings for one value ("05" and "5"), and then removes both with either. Hence, after
 * each removal, the values that should remain of the same property are inserted again.
 */
export class IndexGraph {
  readonly #update: Update;
  readonly #graph: string;
  readonly #checkWritable: () => Promise<void>;

  constructor(update: Update, graph: string, checkWritable: () => Promise<void>) {
    this.#update = update;
    this.#graph = graph;
    this.#checkWritable = checkWritable;
  }

  async apply(source: string, changes: readonly Change[]): Promise<Refusal[]> {
    const edits = changes.map((change, index) => editOf(source, change, index));
    const refusals: Refusal[] = [];
    for (const group of groupsOf(edits, ({ added }) => added)) refusals.push(...(await this.#insert(group)));

    const refused = new Set(refusals.map(({ index }) => index));
    const shrinking = edits.filter(({ index, removed }) => removed.length > 0 && !refused.has(index));
    await this.#send(
      'DELETE',
      shrinking.flatMap(({ removed }) => removed),
    );
    await this.#send(
      'INSERT',
      shrinking.flatMap(({ newValues }) => newValues),
    );
    return refusals;
  }

  /** Inserts the new triples. If the store refuses them, it halves the group down to the records at fault. */
  async #insert(edits: readonly Edit[]): Promise<Refusal[]> {
    if ((await this.#tryInsert(edits)) === undefined) return [];
    const [only, second] = edits;
    if (only && !second) return this.#insertOrReject(only);
    const middle = Math.ceil(edits.length / 2);
    return [...(await this.#insert(edits.slice(0, middle))), ...(await this.#insert(edits.slice(middle)))];
  }

  /** Gives one record a last try. If that fails, it takes back whatever part of the record went in. */
  async #insertOrReject(edit: Edit): Promise<Refusal[]> {
    // A full disk gets the same status as a bad literal, and must not cost a record.
    await this.#checkWritable();
    const reason = await this.#tryInsert([edit]);
    if (reason === undefined) return [];
    for (const operation of dataOperations('DELETE', this.#graph, edit.added)) await reasonOf(this.#update(operation));
    await this.#send('INSERT', edit.oldValues);
    return [{ index: edit.index, reason }];
  }

  /** Gives the store's reason if it refuses. */
  #tryInsert(edits: readonly Edit[]): Promise<string | undefined> {
    const statements = edits.flatMap(({ added }) => added);
    return reasonOf(this.#send('INSERT', statements));
  }

  async #send(verb: 'INSERT' | 'DELETE', statements: readonly string[]): Promise<void> {
    for (const operation of dataOperations(verb, this.#graph, statements)) await this.#update(operation);
  }
}

function editOf(source: string, change: Change, index: number): Edit {
  const { format, id, before, after, keys, keysBefore = keys } = change;
  const triplesIn = (text: string | null, keys: MatchKeys | undefined): Triple[] =>
    text === null ? [] : indexTriples({ source, format, id, text, keys }).map(withStorableDuration);
  const [old, next] = [triplesIn(before, keysBefore), triplesIn(after, keys)];
  if (old.length === 0) return { index, added: next.map(lineOf), removed: [], oldValues: [], newValues: [] };
  const [added, removed] = [without(next, old), without(old, next)];
  const propertyOf = ({ subject, predicate }: Triple): string => subject + predicate;
  const touched = new Set([...added, ...removed].map(propertyOf));
  const values = (triples: Triple[]): string[] =>
    triples.filter((triple) => touched.has(propertyOf(triple))).map(lineOf);
  return {
    index,
    added: added.map(lineOf),
    removed: removed.map(lineOf),
    oldValues: values(old),
    newValues: values(next),
  };
}

function without(triples: readonly Triple[], others: readonly Triple[]): Triple[] {
  const lines = new Set(others.map(lineOf));
  return triples.filter((triple) => !lines.has(lineOf(triple)));
}

/**
 * Virtuoso refuses most spellings of a valid `xsd:duration`, such as P1D and P1Y. This gives the same value in one
 * that it takes. There is none for a duration with both months and a time.
 */
function withStorableDuration(triple: Triple): Triple {
  const [, value, years, months, time, datatype] = DURATION.exec(triple.object) ?? [];
  if (datatype !== `${XSD}duration` && datatype !== `${XSD}yearMonthDuration`) return triple;
  if (!years && !months) return { ...triple, object: `"${value}"^^<${XSD}dayTimeDuration>` };
  return time ? triple : { ...triple, object: `"${value}T0S"^^<${XSD}duration>` };
}

/** Why the store refused the work, if it did. */
async function reasonOf(work: Promise<void>): Promise<string | undefined> {
  try {
    await work;
    return undefined;
  } catch (error) {
    if (error instanceof RequestRefused) return error.message;
    throw error;
  }
}
