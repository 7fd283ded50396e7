/*
 * The identity and the marks in a SPARQL store, as text that sorts in the order of time:
 *
 *   <own graph>  :identity "serial identity" .      <source's graph>  :mark "step lease turn chunk" .
 *
 * No store can be trusted to replace a value at once. So the new one is inserted before the old one is deleted, and
 * where there are several, the highest counts.
 *
 * A write moves its source's mark twice: to an odd turn when it begins, and to the next, even turn when it is whole.
 * A redo takes the next odd turn. Both moves, and every request between them, are conditional on the mark that the
 * writer last saw. So once another has begun, nothing that the first still sends has any effect, however late it comes.
 */
import { graphOf, sourceOf } from '../index-triples.ts';
import { type CatalogueMarks, checkInStep, type LastWrite, type Mark, OutOfStep, type Write } from '../marks.ts';
import { RequestRefused } from '../sparql/store.ts';
import type { OwnGraph } from './own-graph.ts';
import { dataOperations } from './requests.ts';
import { absent, conditional, type Operation, type Update, type Updates } from './updates.ts';

const IDENTITY = '<urn:accession:store:identity>';
const MARK = '<urn:accession:store:mark>';

interface StoredMark extends LastWrite {
  readonly turn: number;
  readonly text: string;
}

export class StoredMarks {
  readonly #own: OwnGraph;
  readonly #updates: Updates;
  readonly #catalogueGraph: string;

  constructor(own: OwnGraph, updates: Updates, catalogueGraph: string) {
    this.#own = own;
    this.#updates = updates;
    this.#catalogueGraph = catalogueGraph;
  }

  async readMarks(): Promise<CatalogueMarks> {
    // The identity is written last, so marks that are read after it are no older.
    const identity = (await this.#own.highest(this.#own.iri, IDENTITY))?.split(' ')[1];
    const marks = (await this.#all()).map(({ subject, value }) => {
      const { step, chunk, whole } = parseMark(value);
      return [sourceOf(this.#catalogueGraph, subject), { step, chunk, whole }] as const;
    });
    return { identity: identity === undefined ? null : decodeURIComponent(identity), marks: new Map(marks) };
  }

  /** Does the work as this write. The updates that it is given have no effect once the write is overtaken. */
  async during<T>(source: string, write: Write, work: (update: Update) => Promise<T>): Promise<T> {
    const begun = await this.#begin(source, write);
    const update = await this.#updates.onlyWhile(this.#isLast(source, begun));
    const result = await work(async (...operations) => {
      try {
        await update(...operations);
      } catch (error) {
        if (error instanceof RequestRefused) await this.#requireStillLast(source, begun);
        throw error;
      }
    });
    const whole = storedMark(write, begun.turn + 1);
    await this.#move(source, begun, whole);
    await this.#requireStillLast(source, whole);
    return result;
  }

  /** Replaces the identity and all marks. Once a stamp is complete, a late request of it cannot set marks back. */
  async stamp(identity: string, marks: ReadonlyMap<string, Mark>): Promise<void> {
    const own = this.#own;
    const [property, last] = [`<${own.iri}> ${IDENTITY}`, await own.highest(own.iri, IDENTITY)];
    const serial = padded(Number(last?.split(' ')[0] ?? 0) + 1);
    const isOpen = absent(`${own.quads(`${property} ?later`)} FILTER(STR(?later) > "${serial}")`);
    const send = async (verb: Operation['verb'], statements: string[]): Promise<void> => {
      for (const operation of dataOperations(verb, own.iri, statements)) {
        await this.#updates.always(conditional(operation, isOpen));
      }
    };

    const wanted = new Set<string>();
    for (const [source, mark] of marks)
      wanted.add(`${this.#property(source)} "${storedMark({ ...mark, lease: 0 }, 0).text}"`);
    await send('INSERT', [own.version, ...wanted]);
    const found = (await this.#all()).map(({ subject, value }) => `<${subject}> ${MARK} "${value}"`);
    await send('DELETE', [own.formerVersion, ...found.filter((statement) => !wanted.has(statement))]);
    await this.#replaceWithHigher(property, `${serial} ${encodeURIComponent(identity)}`, isOpen);
  }

  async #begin(source: string, write: Write): Promise<StoredMark> {
    // The writer that this one replaces may move the mark between the reading and the moving.
    for (let last = await this.#last(source); ; ) {
      checkInStep(source, write, last);
      const turn = last?.step === write.step ? last.turn + (last.whole ? 1 : 2) : 1;
      const begun = storedMark(write, turn);
      await this.#move(source, last, begun);
      const found = await this.#last(source);
      if (found?.text === begun.text) return begun;
      if (found?.text === last?.text) throw new Error(`the store confirmed a mark in <${this.#own.iri}>, but lacks it`);
      last = found;
    }
  }

  #move(source: string, from: StoredMark | undefined, to: StoredMark): Promise<void> {
    const property = this.#property(source);
    const condition = from ? this.#isLast(source, from) : absent(this.#own.quads(`${property} ?any`));
    return this.#replaceWithHigher(property, to.text, condition);
  }

  #replaceWithHigher(property: string, text: string, condition: string): Promise<void> {
    const [own, next, old] = [this.#own, `${property} "${text}"`, `${property} ?old`];
    return this.#updates.always(
      { verb: 'INSERT', quads: own.quads(own.version, next), where: condition },
      {
        verb: 'DELETE',
        quads: own.quads(own.formerVersion, old),
        where: `${own.quads(next, old)} FILTER(STR(?old) < "${text}")`,
      },
    );
  }

  #isLast(source: string, { text }: StoredMark): string {
    const property = this.#property(source);
    const later = `${this.#own.quads(`${property} ?later`)} FILTER(STR(?later) > "${text}")`;
    return `${this.#own.quads(`${property} "${text}"`)} FILTER NOT EXISTS { ${later} }`;
  }

  async #requireStillLast(source: string, mark: StoredMark): Promise<void> {
    const last = await this.#last(source);
    if (last?.text !== mark.text) throw new OutOfStep(source, mark, last);
  }

  async #last(source: string): Promise<StoredMark | undefined> {
    const text = await this.#own.highest(graphOf(this.#catalogueGraph, source), MARK);
    return text === undefined ? undefined : parseMark(text);
  }

  /** Where a source has several marks, its highest comes last. */
  async #all(): Promise<{ subject: string; value: string }[]> {
    return (await this.#own.statements(MARK)).sort((one, other) => (one.value < other.value ? -1 : 1));
  }

  #property(source: string): string {
    return `<${graphOf(this.#catalogueGraph, source)}> ${MARK}`;
  }
}

function storedMark({ step, lease, chunk }: Write, turn: number): StoredMark {
  return parseMark([...[step, lease, turn].map(padded), encodeURIComponent(chunk)].join(' '));
}

function parseMark(text: string): StoredMark {
  const words = text.split(' ');
  const [step = 0, lease = 0, turn = 0] = words.map(Number);
  return { text, step, lease, turn, chunk: decodeURIComponent(words[3] ?? ''), whole: turn % 2 === 0 };
}

function padded(number: number): string {
  return String(number).padStart(16, '0');
}
