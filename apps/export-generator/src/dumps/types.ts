import type { Selector } from '@accession/catalogue';
import { type Triple, toTurtle } from '@accession/records';
import type { TypeRule } from '../configuration/type-export.ts';
import type { DumpWriter } from '../publishing/dump-writer.ts';
import { ResourceList } from './resource-list.ts';
import { ResourceTriples } from './resource-triples.ts';

/** Virtuoso refuses a list of 4,096 values. */
const LARGEST_BATCH = 4000;

type Pieces = AsyncIterable<Triple[]> | readonly Triple[][];

/** Lists the resources first and then fetches them by name, so each is written once however the store changes. */
export async function writeTypes(
  selector: Selector,
  rules: readonly TypeRule[],
  writer: DumpWriter,
  { batchSize, scratch }: { readonly batchSize: number; readonly scratch: string },
): Promise<void> {
  const list = await ResourceList.open(scratch);
  const triples = new ResourceTriples(selector);
  try {
    for (const [index, rule] of rules.entries()) await list.add(selector, rule, index);
    // The store works on the next batch while this one is read and written.
    let current: Pieces = [];
    for await (const batch of list.batches(() => Math.min(batchSize, LARGEST_BATCH, triples.resourcesPerAnswer))) {
      const matching = rules.filter((_, index) => batch.rules.includes(index));
      const next = withFirstAskedFor(triples.ofNamed(matching, batch.iris));
      await write(current, writer);
      current = next;
    }
    await write(current, writer);
    for (const rule of rules) await write(triples.ofBlank(rule), writer);
  } finally {
    list.close();
  }
}

async function write(pieces: Pieces, writer: DumpWriter): Promise<void> {
  const subjects = new Set<string>();
  for await (const triples of pieces) {
    for (const { subject } of triples) subjects.add(subject);
    writer.add(toTurtle(triples));
    writer.triples += triples.length;
    if (writer.isFull) await writer.flush();
  }
  writer.entities += subjects.size;
}

/** Asks for the first piece now, and not only when it is wanted. */
function withFirstAskedFor(pieces: AsyncGenerator<Triple[]>): Pieces {
  const first = pieces.next();
  first.catch(() => {}); // Whoever reads the pieces meets the error.
  return (async function* (): AsyncGenerator<Triple[]> {
    const { done, value } = await first;
    if (!done) yield value;
    yield* pieces;
  })();
}
