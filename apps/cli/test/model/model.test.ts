/*
 * Gives the product and the model the same commands, and compares their counts and catalogues after each.
 * For a longer search: MODEL_SEED=7 MODEL_RUNS=500 pnpm vitest run apps/cli/test/model
 */
import { isFinished, type Job } from '@accession/jobs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Command, install } from './installation.ts';
import { type Answer, changesOf, type Delivery, Model, type ModelJob, textOf } from './model.ts';
import { BYSTANDERS, type Content, type Marc, marcRecord, oneOf, triple } from './universe.ts';

const SEED = Number(process.env.MODEL_SEED ?? 1);
const RUNS = Number(process.env.MODEL_RUNS ?? 20);
const MOST_CALLS = 70;
/** It only catches a hang, and ends the shrinking of a failure in time for that to be shown. */
const LIMIT_MS = 120_000 + RUNS * 5000;

const name = oneOf('a', 'b', 'c');
const allow = oneOf([], [], [], [], ['conflicts'], ['stale'], ['deletions'], ['conflicts', 'stale', 'deletions']);
const marc = fc.array(marcRecord, { minLength: 1, maxLength: 5 });
const rdf = fc.array(triple, { minLength: 1, maxLength: 4 });
/** Counts back from the latest, and goes round. */
const back = oneOf(0, 0, 0, 1, 1, 2, 3, 5);
const seldom = oneOf(false, false, false, false, false, true);

const book = { kind: 'bibliographic', number: '1', title: 'Rivers of Europe', note: 'First' } as const;
const deliver = (...marc: Partial<Marc>[]) => ({
  do: 'deliver',
  name: 'a',
  allow: [],
  complete: false,
  content: { marc: marc.map((differences) => ({ ...book, ...differences })) },
});
const undo = (back: number) => ({ do: 'undo', back });

const action = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.record({ do: oneOf('deliver'), name, allow, complete: seldom, content: fc.record({ marc }) }),
  },
  {
    weight: 1,
    arbitrary: fc.record({ do: oneOf('deliver'), name, allow, complete: seldom, content: fc.record({ rdf }) }),
  },
  {
    weight: 2,
    arbitrary: fc.record({
      do: oneOf('snapshot'),
      name,
      allow,
      without: fc.array(back, { maxLength: 3 }),
      adding: fc.array(marcRecord, { maxLength: 2 }),
    }),
  },
  {
    weight: 3,
    arbitrary: fc.record({
      do: oneOf('deliver again'),
      back,
      name: oneOf(undefined, undefined, 'a', 'd'),
      again: seldom,
    }),
  },
  { weight: 5, arbitrary: fc.record({ do: oneOf('undo'), back }) },
);

const step = fc.record({
  action,
  dryRunFirst: fc.boolean(),
  /** The command is killed at each of these calls to a store, before it is let finish. */
  kills: fc.oneof(
    { weight: 3, arbitrary: fc.constant([]) },
    { weight: 1, arbitrary: fc.array(fc.integer({ min: 1, max: MOST_CALLS }), { minLength: 1, maxLength: 2 }) },
  ),
});

/** Small deliveries of one work and many undos, since an undo does little once its records have moved on. */
const oneWork = fc.record({
  number: oneOf('1', '1', '2'),
  agency: oneOf(undefined, 'AA', 'BB'),
  note: oneOf('First', 'Second'),
  deletes: oneOf(false, false, true),
});
const undoingStep = fc.record({
  action: fc.oneof(
    { weight: 2, arbitrary: fc.array(oneWork, { minLength: 1, maxLength: 2 }).map((records) => deliver(...records)) },
    { weight: 3, arbitrary: back.map(undo) },
  ),
  dryRunFirst: oneOf(false),
  kills: oneOf([]),
});

const story = fc.record({
  chunkSize: oneOf(2, 1, 3, 100),
  steps: oneOf(step, step, undoingStep).chain((one) => fc.array(one, { maxLength: 30, size: 'max' })),
});

test('the catalogue follows the model through deliveries, repeats, dry runs, undos and kills', {
  timeout: LIMIT_MS + 60_000,
}, async () => {
  const seen = new Set<string>();
  await fc.assert(
    fc.asyncProperty(story, ({ chunkSize, steps }) => play(chunkSize, steps, seen)),
    { seed: SEED, numRuns: RUNS, unbiased: true, interruptAfterTimeLimit: LIMIT_MS, markInterruptAsFailure: true },
  );
  // A test that never reaches a rule says nothing of it.
  const statuses = ['created', 'updated', 'deleted', 'rejected', 'identical'];
  expect([...seen]).toEqual(
    expect.arrayContaining([
      ...[...statuses, 'stale', 'superseded', 'nothingToDelete'].map((status) => `delivery: ${status}`),
      ...statuses.map((status) => `undo: ${status}`),
      ...['repeat', 'too many absent', 'undo of an undo', 'killed halfway'],
    ]),
  );
});

// Chance seldom tells these stories in the few runs that there is time for.
test.for([
  [
    'a record with no 003 that supersedes one with a 003 leaves the held record of another agency alone',
    [deliver({ agency: 'BB' }), deliver({ agency: 'AA' }, { note: 'Second' })],
  ],
  [
    'an undo brings a record back although a later delivery has its 001 under another 003',
    [deliver({ agency: 'AA' }), deliver({ agency: 'AA', deletes: true }), deliver({ agency: 'BB' }), undo(1)],
  ],
  [
    'a change that was taken back confirms nothing, although its job is only partly undone',
    [
      deliver({}),
      deliver({ note: 'Second' }, { number: '2' }),
      deliver({ number: '2', note: 'Second' }),
      undo(1),
      undo(3),
    ],
  ],
  [
    'an undo does not bring a record back that another undo has brought back under another id',
    [deliver({ agency: 'AA' }), undo(0), deliver({}), undo(0), undo(2), undo(1)],
  ],
  [
    'the id of a new record does not depend on where a chunk ends',
    [
      deliver({}),
      deliver({ agency: 'AA' }),
      deliver({}, { agency: 'BB' }, { agency: 'AA', deletes: true }, { agency: 'BB' }),
    ],
  ],
])('%s', ([, actions]) =>
  play(
    100,
    actions.map((action) => ({ action, dryRunFirst: true, kills: [] })),
    new Set(),
  ),
);

async function play(chunkSize: number, steps, seen: Set<string>): Promise<void> {
  const product = await install(chunkSize);
  const model = new Model();
  const jobs = new Map<ModelJob, Job>();
  const deliveries: Delivery[] = [];
  const told: string[] = [];

  async function compare(actual: { job: Job; repeat: boolean }, expected: Answer): Promise<void> {
    const { job, repeat } = expected;
    if (!repeat) jobs.set(job, actual.job);
    const number = model.jobs.indexOf(job);
    told.push(
      `  ${repeat ? 'repeats' : 'is'} job ${number}: ${job.outcomes.map(({ id, status }) => `${id} ${status}`).join(', ')}`,
    );
    const held = Object.fromEntries([...model.held].map(([id, version]) => [id, textOf(version)]));
    expect({ ...summaryOf(actual), id: actual.job.id, held: await product.held() }, told.join('\n')).toEqual({
      ...expectedSummary(expected),
      id: jobs.get(job).id,
      held,
    });
    for (const { status } of job.outcomes) seen.add(`${job.undoes ? 'undo' : 'delivery'}: ${status}`);
    if (repeat) seen.add('repeat');
    if (job.state === 'ERROR') seen.add('too many absent');
    if (job.undoes?.undoes) seen.add('undo of an undo');
  }

  async function preview(delivery: Delivery, kills: readonly number[]) {
    const before = await product.held();
    for (const atCall of kills) await product.kill({ delivery, dryRun: true }, atCall);
    const summary = summaryOf(await product.give({ delivery, dryRun: true }));
    expect(await product.held(), 'a dry run changes nothing').toEqual(before);
    return summary;
  }

  async function give(command: Command, toModel: () => Answer, kills: readonly number[]) {
    const answers = [];
    for (const atCall of kills) {
      const known = new Set([...jobs.values()].map(({ id }) => id));
      await product.kill(command, atCall);
      const job = (await product.jobs()).find(({ id, dryRun }) => !dryRun && !known.has(id));
      if (job && !isFinished(job) && job.counts.read > 0) seen.add('killed halfway');
      if (!job || !isFinished(job)) continue;
      // The kill came too late, so the command has really been given twice.
      answers.push({ job, repeat: false });
      await compare(answers.at(-1), toModel());
    }
    answers.push(await product.give(command));
    await compare(answers.at(-1), toModel());
    return summaryOf(answers[0]);
  }

  try {
    const first = { do: 'deliver', name: 'first', allow: [], complete: false, content: { marc: BYSTANDERS } };
    for (const { action, dryRunFirst, kills } of [{ action: first, dryRunFirst: false, kills: [] }, ...steps]) {
      if (action.do === 'undo') {
        const job = countingBack(
          model.jobs.filter((other) => changesOf(other).length > 0),
          action.back,
        );
        told.push(`undo job ${model.jobs.indexOf(job)}`);
        await give({ undo: jobs.get(job) }, () => model.undo(job), kills);
        continue;
      }
      const delivery = deliveryFor(action, model, deliveries);
      deliveries.push(delivery);
      told.push(inWords(delivery));
      const foreseen = dryRunFirst && (await preview(delivery, kills));
      const real = await give({ delivery }, () => model.deliver(delivery), kills);
      if (foreseen) expect(foreseen, `${told.join('\n')}\nits dry run`).toEqual(real);
    }
    expect((await product.jobs()).filter((job) => !isFinished(job))).toEqual([]);
  } finally {
    await product.remove();
  }
}

function deliveryFor(action, model: Model, earlier: readonly Delivery[]): Delivery {
  const fileName = (name: string, content: Content): string => `${name}.${'rdf' in content ? 'nt' : 'xml'}`;
  if (action.do === 'deliver again') {
    const delivery = countingBack(earlier, action.back);
    return {
      ...delivery,
      again: action.again,
      name: action.name ? fileName(action.name, delivery.content) : delivery.name,
    };
  }
  const { name, allow, complete = true, content = snapshot(model, action) } = action;
  return { name: fileName(name, content), content, complete, allow, again: false };
}

/** Nearly all that the source holds, as a vendor's next complete file would be. */
function snapshot({ marc }: Model, { without, adding }): Content {
  const left = marc.filter((held) => !without.some((back) => countingBack(marc, back) === held));
  const records = [...left.map(({ record }) => record), ...adding];
  return { marc: records.length > 0 ? records : BYSTANDERS };
}

function countingBack<T>(list: readonly T[], back: number): T {
  return list.at(-1 - (back % list.length));
}

function inWords({ name, content, complete, allow, again }: Delivery): string {
  const flags = [complete && '--complete', again && '--again', allow.length > 0 && `--allow ${allow}`];
  const records = 'rdf' in content ? textOf(content.rdf).split('\n') : content.marc.map(textOf);
  return [['run', name, ...flags.filter(Boolean)].join(' '), ...records].join('\n    ');
}

function summaryOf({ job: { state, counts, skippedBecause }, repeat }: { job: Job; repeat: boolean }) {
  const { read, skipped, ...others } = counts;
  const statuses = Object.entries({ ...others, ...skippedBecause }).filter(([, count]) => count > 0);
  return { repeat, state, read, ...Object.fromEntries(statuses) };
}

function expectedSummary({ job: { state, outcomes }, repeat }: Answer) {
  const counts: Record<string, number> = {};
  for (const { status } of outcomes) counts[status] = (counts[status] ?? 0) + 1;
  return { repeat, state, read: outcomes.length, ...counts };
}
