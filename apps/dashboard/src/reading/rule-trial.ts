import { setImmediate } from 'node:timers/promises';
import type { Catalogue } from '@accession/catalogue';
import { marcIn } from '@accession/decisions';
import { EXAMPLES_OF_EACH_STEP, type JobStore, type StepTally, tallied } from '@accession/jobs';
import type { Editor } from '@accession/sources/rules';

/** What rules and checks make of a source's records as they were delivered. Nothing is written. */
export interface RuleTrial {
  readonly counts: Readonly<Record<'edited' | 'unedited' | 'skipped' | 'rejected', number>>;
  readonly steps: readonly (Editor['steps'][number] & StepTally)[];
  /** The source has records that were not tried. */
  readonly isSample: boolean;
  /** The id of the one record that was asked for. */
  readonly only: string | undefined;
}

interface Stores {
  readonly jobs: JobStore;
  readonly catalogue: Catalogue;
}

const MOST_TRIED = 1000;
const LONGEST_MS = 5000;

export async function tryOnRecords(stores: Stores, source: string, editor: Editor, only?: string): Promise<RuleTrial> {
  const counts = { edited: 0, unedited: 0, skipped: 0, rejected: 0 };
  let [tried, isSample] = [0, false];
  let tallies: readonly StepTally[] | undefined;
  const wantsExample = (step: number): boolean => (tallies?.[step]?.examples.length ?? 0) < EXAMPLES_OF_EACH_STEP;
  const end = performance.now() + LONGEST_MS;
  for await (const { id, text } of only === undefined ? newestOfAll(stores, source) : newestOf(stores, source, only)) {
    isSample = tried === MOST_TRIED || (tried > 0 && performance.now() > end);
    if (isSample) break;
    tried += 1;
    const record = marcIn({ text });
    const edited = editor.edit(record, wantsExample);
    counts[edited.kind === 'edited' && edited.record === record ? 'unedited' : edited.kind] += 1;
    tallies = tallied(tallies, [{ id, trail: edited.trail }]);
    await setImmediate();
  }
  const steps = editor.steps.map((step, index) => ({ ...step, records: 0, examples: [], ...tallies?.[index] }));
  return { counts, steps, isSample, only };
}

/** The held records come first and then the withheld ones, as in a reapply. */
async function* newestOfAll(stores: Stores, source: string): AsyncIterable<{ id: string; text: string }> {
  const given = new Set<string>();
  for await (const { format, id, text } of stores.catalogue.records({ source })) {
    // MARC records come first.
    if (format !== 'marc') break;
    given.add(id);
    yield* newestOf(stores, source, id, text);
  }
  for await (const id of stores.jobs.unedited.withheld(source)) if (!given.has(id)) yield* newestOf(stores, source, id);
}

async function* newestOf(
  { jobs, catalogue }: Stores,
  source: string,
  id: string,
  held?: string,
): AsyncIterable<{ id: string; text: string }> {
  const { withheld, delivered } = (await jobs.unedited.get(source, [id])).get(id) ?? {};
  const text = withheld?.text ?? delivered ?? held ?? (await catalogue.get(source, [{ format: 'marc', id }]))[0];
  if (text) yield { id, text };
}
